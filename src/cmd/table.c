/* The command table. bpftool's words stand in its order, which decides what a prefix means. */
#include "cmd/commands.h"

static const struct command prog = {
	.summary = "Measure, list, load and run programs",
	.by_default = &cmd_prog_show,
	.verbs =
		(const struct verb[]){
			{ "show", &cmd_prog_show, SHORTENS },
			{ "list", &cmd_prog_show, SHORTENS },
			{ "help", NULL, SHORTENS },
			{ "pin", &cmd_prog_pin, SHORTENS },
			{ "load", &cmd_prog_load, SHORTENS },
			{ "loadall", &cmd_prog_loadall, SHORTENS },
			{ "run", &cmd_prog_run, SHORTENS },
			{ "profile", &cmd_prog_profile, SHORTENS },
			{ "hotspots", &cmd_prog_hotspots },
			{ "top", &cmd_prog_top },
			{ "bench", &cmd_prog_bench },
			{},
		},
	.examples = "bpfgauge prog show\n"
		    "bpfgauge prog profile 5 id 42 cycles instructions\n"
		    "bpfgauge prog profile help",
};

static const struct command map = {
	.summary = "Read and edit maps, by type and in bulk",
	.by_default = &cmd_map_show,
	.verbs =
		(const struct verb[]){
			{ "show", &cmd_map_show, SHORTENS },
			{ "list", &cmd_map_show, SHORTENS },
			{ "help", NULL, SHORTENS },
			{ "create", &cmd_map_create, SHORTENS },
			{ "dump", &cmd_map_dump, SHORTENS },
			{ "update", &cmd_map_update, SHORTENS },
			{ "lookup", &cmd_map_lookup, SHORTENS },
			{ "getnext", &cmd_map_getnext, SHORTENS },
			{ "delete", &cmd_map_delete, SHORTENS },
			{ "pin", &cmd_map_pin, SHORTENS },
			{ "event_pipe", &cmd_map_event_pipe, SHORTENS },
			{ "peek", &cmd_map_lookup, SHORTENS },
			{ "push", &cmd_map_push, SHORTENS },
			{ "enqueue", &cmd_map_push, SHORTENS },
			{ "pop", &cmd_map_pop, SHORTENS },
			{ "dequeue", &cmd_map_pop, SHORTENS },
			{ "freeze", &cmd_map_freeze },
			{ "count", &cmd_map_count },
			{ "clear", &cmd_map_clear },
			{ "save", &cmd_map_save },
			{ "restore", &cmd_map_restore },
			{ "copy", &cmd_map_copy },
			{ "diff", &cmd_map_diff },
			{},
		},
	.examples = "bpfgauge -H map dump name rules\n"
		    "bpfgauge map update name rules key 10.0.0.0/8 value .action=DROP\n"
		    "bpfgauge map update help",
};

const struct command cmd_root = {
	.summary = "Find out what BPF programs really cost, and read and edit their maps",
	.verbs =
		(const struct verb[]){
			{ "help", NULL, SHORTENS },
			{ "prog", &prog, SHORTENS },
			{ "map", &map, SHORTENS },
			{ "version", &cmd_version, SHORTENS },
			{ "record", &cmd_record },
			{ "export", &cmd_export },
			{},
		},
	.examples = "bpfgauge prog profile 5 name xdp_firewall\n"
		    "bpfgauge prog help",
};
