/* The command table. bpftool's words stand in its order, which decides what a prefix means. */
#include "cmd/commands.h"

static const struct command prog_dump = {
	.summary = "Show a program's instructions or machine code",
	.verbs =
		(const struct verb[]){
			{ "xlated", &cmd_prog_dump_xlated, SHORTENS },
			{ "jited", &cmd_prog_dump_jited, SHORTENS },
			{ "help", NULL, SHORTENS },
			{},
		},
	.examples = "bpfgauge prog dump xlated name xdp_firewall linum",
};

static const struct command prog = {
	.summary = "Measure, list, load, attach and run programs",
	.by_default = &cmd_prog_show,
	.verbs =
		(const struct verb[]){
			{ "show", &cmd_prog_show, SHORTENS },
			{ "list", &cmd_prog_show, SHORTENS },
			{ "help", NULL, SHORTENS },
			{ "dump", &prog_dump, SHORTENS },
			{ "pin", &cmd_prog_pin, SHORTENS | CHANGES },
			{ "load", &cmd_prog_load, SHORTENS | CHANGES },
			{ "loadall", &cmd_prog_loadall, SHORTENS | CHANGES },
			{ "attach", &cmd_prog_attach, SHORTENS | CHANGES },
			{ "detach", &cmd_prog_detach, SHORTENS | CHANGES },
			{ "tracelog", &cmd_prog_tracelog, SHORTENS | CHANGES },
			{ "run", &cmd_prog_run, SHORTENS | CHANGES },
			{ "profile", &cmd_prog_profile, SHORTENS },
			{ "hotspots", &cmd_prog_hotspots },
			{ "top", &cmd_prog_top },
			{ "bench", &cmd_prog_bench, CHANGES },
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
			{ "create", &cmd_map_create, SHORTENS | CHANGES },
			{ "dump", &cmd_map_dump, SHORTENS },
			{ "update", &cmd_map_update, SHORTENS | CHANGES },
			{ "lookup", &cmd_map_lookup, SHORTENS },
			{ "getnext", &cmd_map_getnext, SHORTENS },
			{ "delete", &cmd_map_delete, SHORTENS | CHANGES },
			{ "pin", &cmd_map_pin, SHORTENS | CHANGES },
			{ "event_pipe", &cmd_map_event_pipe, SHORTENS | CHANGES },
			{ "peek", &cmd_map_lookup, SHORTENS },
			{ "push", &cmd_map_push, SHORTENS | CHANGES },
			{ "enqueue", &cmd_map_push, SHORTENS | CHANGES },
			{ "pop", &cmd_map_pop, SHORTENS | CHANGES },
			{ "dequeue", &cmd_map_pop, SHORTENS | CHANGES },
			{ "freeze", &cmd_map_freeze, CHANGES },
			{ "count", &cmd_map_count },
			{ "clear", &cmd_map_clear, CHANGES },
			{ "save", &cmd_map_save, CHANGES },
			{ "restore", &cmd_map_restore, CHANGES },
			{ "copy", &cmd_map_copy, CHANGES },
			{ "diff", &cmd_map_diff },
			{},
		},
	.examples = "bpfgauge -H map dump name rules\n"
		    "bpfgauge map update name rules key 10.0.0.0/8 value .action=DROP\n"
		    "bpfgauge map update help",
};

static const struct command link_object = {
	.summary = "List, pin and detach links",
	.by_default = &cmd_link_show,
	.verbs =
		(const struct verb[]){
			{ "show", &cmd_link_show, SHORTENS },
			{ "list", &cmd_link_show, SHORTENS },
			{ "help", NULL, SHORTENS },
			{ "pin", &cmd_link_pin, SHORTENS | CHANGES },
			{ "detach", &cmd_link_detach, SHORTENS | CHANGES },
			{},
		},
	.examples = "bpfgauge -H link show",
};

static const struct command cgroup = {
	.summary = "List, attach and detach the programs on cgroups",
	.verbs =
		(const struct verb[]){
			{ "show", &cmd_cgroup_show, SHORTENS },
			{ "list", &cmd_cgroup_show, SHORTENS },
			{ "tree", &cmd_cgroup_tree, SHORTENS },
			{ "attach", &cmd_cgroup_attach, SHORTENS | CHANGES },
			{ "detach", &cmd_cgroup_detach, SHORTENS | CHANGES },
			{ "help", NULL, SHORTENS },
			{},
		},
	.examples = "bpfgauge cgroup tree",
};

static const struct command perf = {
	.summary = "List the programs on tracepoints and probes",
	.by_default = &cmd_perf_show,
	.verbs =
		(const struct verb[]){
			{ "show", &cmd_perf_show, SHORTENS },
			{ "list", &cmd_perf_show, SHORTENS },
			{ "help", NULL, SHORTENS },
			{},
		},
	.examples = "bpfgauge perf show",
};

static const struct command net = {
	.summary = "List, attach and detach the programs on network devices",
	.by_default = &cmd_net_show,
	.verbs =
		(const struct verb[]){
			{ "show", &cmd_net_show, SHORTENS },
			{ "list", &cmd_net_show, SHORTENS },
			{ "attach", &cmd_net_attach, SHORTENS | CHANGES },
			{ "detach", &cmd_net_detach, SHORTENS | CHANGES },
			{ "help", NULL, SHORTENS },
			{},
		},
	.examples = "bpfgauge net show",
};

static const struct command feature = {
	.summary = "Find what works on this machine",
	.by_default = &cmd_feature_probe,
	.verbs =
		(const struct verb[]){
			{ "probe", &cmd_feature_probe, SHORTENS },
			{ "list_builtins", &cmd_feature_list_builtins, SHORTENS },
			{ "help", NULL, SHORTENS },
			{ "profile", &cmd_feature_profile },
			{},
		},
	.examples = "bpfgauge feature profile",
};

static const struct command btf = {
	.summary = "List BTF objects, and show types",
	.by_default = &cmd_btf_show,
	.verbs =
		(const struct verb[]){
			{ "show", &cmd_btf_show, SHORTENS },
			{ "list", &cmd_btf_show, SHORTENS },
			{ "help", NULL, SHORTENS },
			{ "dump", &cmd_btf_dump, SHORTENS },
			{},
		},
	.examples = "bpfgauge btf dump file /sys/kernel/btf/vmlinux format c >vmlinux.h",
};

static const struct command struct_ops = {
	.summary = "List, register and unregister structs of operations",
	.by_default = &cmd_struct_ops_show,
	.verbs =
		(const struct verb[]){
			{ "show", &cmd_struct_ops_show, SHORTENS },
			{ "list", &cmd_struct_ops_show, SHORTENS },
			{ "register", &cmd_struct_ops_register, SHORTENS | CHANGES },
			{ "unregister", &cmd_struct_ops_unregister, SHORTENS | CHANGES },
			{ "dump", &cmd_struct_ops_dump, SHORTENS },
			{ "help", NULL, SHORTENS },
			{},
		},
	.examples = "bpfgauge struct_ops show",
};

static const struct command iter = {
	.summary = "Pin iterators",
	.verbs =
		(const struct verb[]){
			{ "help", NULL, SHORTENS },
			{ "pin", &cmd_iter_pin, SHORTENS | CHANGES },
			{},
		},
	.examples = "bpfgauge iter pin tasks.o /sys/fs/bpf/tasks",
};

const struct command cmd_root = {
	.summary = "Find out what BPF programs really cost, and read and edit their maps",
	.verbs =
		(const struct verb[]){
			{ "help", NULL, SHORTENS },
			{ "batch", &cmd_batch, SHORTENS | CHANGES },
			{ "prog", &prog, SHORTENS },
			{ "map", &map, SHORTENS },
			{ "link", &link_object, SHORTENS },
			{ "cgroup", &cgroup, SHORTENS },
			{ "perf", &perf, SHORTENS },
			{ "net", &net, SHORTENS },
			{ "feature", &feature, SHORTENS },
			{ "btf", &btf, SHORTENS },
			{ "gen", &cmd_gen, SHORTENS },
			{ "struct_ops", &struct_ops, SHORTENS },
			{ "iter", &iter, SHORTENS },
			{ "version", &cmd_version, SHORTENS },
			{ "record", &cmd_record, CHANGES },
			{ "export", &cmd_export },
			{},
		},
	.examples = "bpfgauge prog profile 5 name xdp_firewall\n"
		    "bpfgauge prog help",
};
