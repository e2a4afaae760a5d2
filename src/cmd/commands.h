/*
 * The commands. Each is a struct command that holds its help text, a table of parameters and a
 * run() function. table.c arranges the commands in a tree under cmd_root.
 *
 * main() parses the global options and calls dispatch(), which finds the command in that tree,
 * parses the remaining words into the command's own struct args, and calls run(). The caller owns
 * the arguments and the context; run() releases whatever it opens.
 *
 * run() prints through ctx->out. It returns 0, a positive exit status, or a negative errno with the
 * message in ctx->err.
 *
 * To add a command, write its file, declare it here, and add a row to table.c.
 */
#pragma once

#include "cli/command.h"

extern const struct command cmd_prog_attach;
extern const struct command cmd_prog_bench;
extern const struct command cmd_prog_count;
extern const struct command cmd_prog_verify;
extern const struct command cmd_prog_capture;
extern const struct command cmd_prog_detach;
extern const struct command cmd_prog_dump_jited;
extern const struct command cmd_prog_dump_xlated;
extern const struct command cmd_prog_hotspots;
extern const struct command cmd_prog_impact;
extern const struct command cmd_prog_load;
extern const struct command cmd_prog_loadall;
extern const struct command cmd_prog_pin;
extern const struct command cmd_prog_profile;
extern const struct command cmd_prog_run;
extern const struct command cmd_prog_show;
extern const struct command cmd_prog_top;
extern const struct command cmd_prog_tracelog;

extern const struct command cmd_map_clear;
extern const struct command cmd_map_copy;
extern const struct command cmd_map_count;
extern const struct command cmd_map_create;
extern const struct command cmd_map_delete;
extern const struct command cmd_map_diff;
extern const struct command cmd_map_errors;
extern const struct command cmd_map_top;
extern const struct command cmd_map_watch;
extern const struct command cmd_map_dump;
extern const struct command cmd_map_event_pipe;
extern const struct command cmd_map_freeze;
extern const struct command cmd_map_getnext;
extern const struct command cmd_map_lookup;
extern const struct command cmd_map_pin;
extern const struct command cmd_map_pop;
extern const struct command cmd_map_push;
extern const struct command cmd_map_restore;
extern const struct command cmd_map_save;
extern const struct command cmd_map_show;
extern const struct command cmd_map_update;

extern const struct command cmd_batch;
extern const struct command cmd_btf_dump;
extern const struct command cmd_btf_show;
extern const struct command cmd_cgroup_attach;
extern const struct command cmd_cgroup_detach;
extern const struct command cmd_cgroup_show;
extern const struct command cmd_cgroup_tree;
extern const struct command cmd_export;
extern const struct command cmd_feature_list_builtins;
extern const struct command cmd_feature_probe;
extern const struct command cmd_feature_profile;
extern const struct command cmd_gen;
extern const struct command cmd_iter_pin;
extern const struct command cmd_link_detach;
extern const struct command cmd_link_pin;
extern const struct command cmd_link_show;
extern const struct command cmd_net_attach;
extern const struct command cmd_net_detach;
extern const struct command cmd_net_show;
extern const struct command cmd_perf_show;
extern const struct command cmd_record;
extern const struct command cmd_root;
extern const struct command cmd_struct_ops_dump;
extern const struct command cmd_struct_ops_register;
extern const struct command cmd_struct_ops_show;
extern const struct command cmd_struct_ops_unregister;
extern const struct command cmd_token_show;
extern const struct command cmd_version;
