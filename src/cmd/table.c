/*
 * The command table. bpftool's words are in bpftool's order, because the order decides which word
 * an abbreviation matches.
 */
#include "cmd/commands.h"

static const struct command prog_dump = {
	.summary = "Show a program's instructions or machine code",
	.verbs =
		(const struct verb[]){
			{ .word = "xlated", .command = &cmd_prog_dump_xlated, .flags = SHORTENS },
			{ .word = "jited", .command = &cmd_prog_dump_jited, .flags = SHORTENS },
			{ .word = "help", .command = NULL, .flags = SHORTENS },
			{},
		},
	.examples = "bpfgauge prog dump xlated name xdp_firewall linum",
};

static const struct command prog = {
	.summary = "Measure, list, load, attach and run programs",
	.by_default = &cmd_prog_show,
	.verbs =
		(const struct verb[]){
			{ .word = "show", .command = &cmd_prog_show, .flags = SHORTENS },
			{ .word = "list", .command = &cmd_prog_show, .flags = SHORTENS },
			{ .word = "help", .command = NULL, .flags = SHORTENS },
			{ .word = "dump", .command = &prog_dump, .flags = SHORTENS },
			{ .word = "pin", .command = &cmd_prog_pin, .flags = SHORTENS | CHANGES },
			{ .word = "load", .command = &cmd_prog_load, .flags = SHORTENS | CHANGES },
			{ .word = "loadall",
			  .command = &cmd_prog_loadall,
			  .flags = SHORTENS | CHANGES },
			{ .word = "attach",
			  .command = &cmd_prog_attach,
			  .flags = SHORTENS | CHANGES },
			{ .word = "detach",
			  .command = &cmd_prog_detach,
			  .flags = SHORTENS | CHANGES },
			{ .word = "tracelog",
			  .command = &cmd_prog_tracelog,
			  .flags = SHORTENS | CHANGES },
			{ .word = "run", .command = &cmd_prog_run, .flags = SHORTENS | CHANGES },
			{ .word = "profile", .command = &cmd_prog_profile, .flags = SHORTENS },
			{ .word = "impact", .command = &cmd_prog_impact },
			{ .word = "hotspots", .command = &cmd_prog_hotspots },
			{ .word = "top", .command = &cmd_prog_top },
			{ .word = "bench", .command = &cmd_prog_bench, .flags = CHANGES },
			{ .word = "count", .command = &cmd_prog_count, .flags = CHANGES },
			{ .word = "verify", .command = &cmd_prog_verify },
			{ .word = "capture", .command = &cmd_prog_capture },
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
			{ .word = "show", .command = &cmd_map_show, .flags = SHORTENS },
			{ .word = "list", .command = &cmd_map_show, .flags = SHORTENS },
			{ .word = "help", .command = NULL, .flags = SHORTENS },
			{ .word = "create",
			  .command = &cmd_map_create,
			  .flags = SHORTENS | CHANGES },
			{ .word = "dump", .command = &cmd_map_dump, .flags = SHORTENS },
			{ .word = "update",
			  .command = &cmd_map_update,
			  .flags = SHORTENS | CHANGES },
			{ .word = "lookup", .command = &cmd_map_lookup, .flags = SHORTENS },
			{ .word = "getnext", .command = &cmd_map_getnext, .flags = SHORTENS },
			{ .word = "delete",
			  .command = &cmd_map_delete,
			  .flags = SHORTENS | CHANGES },
			{ .word = "pin", .command = &cmd_map_pin, .flags = SHORTENS | CHANGES },
			{ .word = "event_pipe",
			  .command = &cmd_map_event_pipe,
			  .flags = SHORTENS | CHANGES },
			{ .word = "peek", .command = &cmd_map_lookup, .flags = SHORTENS },
			{ .word = "push", .command = &cmd_map_push, .flags = SHORTENS | CHANGES },
			{ .word = "enqueue",
			  .command = &cmd_map_push,
			  .flags = SHORTENS | CHANGES },
			{ .word = "pop", .command = &cmd_map_pop, .flags = SHORTENS | CHANGES },
			{ .word = "dequeue", .command = &cmd_map_pop, .flags = SHORTENS | CHANGES },
			{ .word = "freeze", .command = &cmd_map_freeze, .flags = CHANGES },
			{ .word = "count", .command = &cmd_map_count },
			{ .word = "clear", .command = &cmd_map_clear, .flags = CHANGES },
			{ .word = "save", .command = &cmd_map_save, .flags = CHANGES },
			{ .word = "restore", .command = &cmd_map_restore, .flags = CHANGES },
			{ .word = "copy", .command = &cmd_map_copy, .flags = CHANGES },
			{ .word = "diff", .command = &cmd_map_diff },
			{ .word = "top", .command = &cmd_map_top },
			{ .word = "watch", .command = &cmd_map_watch },
			{ .word = "errors", .command = &cmd_map_errors },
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
			{ .word = "show", .command = &cmd_link_show, .flags = SHORTENS },
			{ .word = "list", .command = &cmd_link_show, .flags = SHORTENS },
			{ .word = "help", .command = NULL, .flags = SHORTENS },
			{ .word = "pin", .command = &cmd_link_pin, .flags = SHORTENS | CHANGES },
			{ .word = "detach",
			  .command = &cmd_link_detach,
			  .flags = SHORTENS | CHANGES },
			{},
		},
	.examples = "bpfgauge -H link show",
};

static const struct command cgroup = {
	.summary = "List, attach and detach the programs on cgroups",
	.verbs =
		(const struct verb[]){
			{ .word = "show", .command = &cmd_cgroup_show, .flags = SHORTENS },
			{ .word = "list", .command = &cmd_cgroup_show, .flags = SHORTENS },
			{ .word = "tree", .command = &cmd_cgroup_tree, .flags = SHORTENS },
			{ .word = "attach",
			  .command = &cmd_cgroup_attach,
			  .flags = SHORTENS | CHANGES },
			{ .word = "detach",
			  .command = &cmd_cgroup_detach,
			  .flags = SHORTENS | CHANGES },
			{ .word = "help", .command = NULL, .flags = SHORTENS },
			{},
		},
	.examples = "bpfgauge cgroup tree",
};

static const struct command perf = {
	.summary = "List the programs on tracepoints and probes",
	.by_default = &cmd_perf_show,
	.verbs =
		(const struct verb[]){
			{ .word = "show", .command = &cmd_perf_show, .flags = SHORTENS },
			{ .word = "list", .command = &cmd_perf_show, .flags = SHORTENS },
			{ .word = "help", .command = NULL, .flags = SHORTENS },
			{},
		},
	.examples = "bpfgauge perf show",
};

static const struct command net = {
	.summary = "List, attach and detach the programs on network devices",
	.by_default = &cmd_net_show,
	.verbs =
		(const struct verb[]){
			{ .word = "show", .command = &cmd_net_show, .flags = SHORTENS },
			{ .word = "list", .command = &cmd_net_show, .flags = SHORTENS },
			{ .word = "attach",
			  .command = &cmd_net_attach,
			  .flags = SHORTENS | CHANGES },
			{ .word = "detach",
			  .command = &cmd_net_detach,
			  .flags = SHORTENS | CHANGES },
			{ .word = "help", .command = NULL, .flags = SHORTENS },
			{},
		},
	.examples = "bpfgauge net show",
};

static const struct command feature = {
	.summary = "Find what works on this machine",
	.by_default = &cmd_feature_probe,
	.verbs =
		(const struct verb[]){
			{ .word = "probe", .command = &cmd_feature_probe, .flags = SHORTENS },
			{ .word = "list_builtins",
			  .command = &cmd_feature_list_builtins,
			  .flags = SHORTENS },
			{ .word = "help", .command = NULL, .flags = SHORTENS },
			{ .word = "profile", .command = &cmd_feature_profile },
			{},
		},
	.examples = "bpfgauge feature profile",
};

static const struct command btf = {
	.summary = "List BTF objects, and show types",
	.by_default = &cmd_btf_show,
	.verbs =
		(const struct verb[]){
			{ .word = "show", .command = &cmd_btf_show, .flags = SHORTENS },
			{ .word = "list", .command = &cmd_btf_show, .flags = SHORTENS },
			{ .word = "help", .command = NULL, .flags = SHORTENS },
			{ .word = "dump", .command = &cmd_btf_dump, .flags = SHORTENS },
			{},
		},
	.examples = "bpfgauge btf dump file /sys/kernel/btf/vmlinux format c >vmlinux.h",
};

static const struct command struct_ops = {
	.summary = "List, register and unregister struct_ops",
	.by_default = &cmd_struct_ops_show,
	.verbs =
		(const struct verb[]){
			{ .word = "show", .command = &cmd_struct_ops_show, .flags = SHORTENS },
			{ .word = "list", .command = &cmd_struct_ops_show, .flags = SHORTENS },
			{ .word = "register",
			  .command = &cmd_struct_ops_register,
			  .flags = SHORTENS | CHANGES },
			{ .word = "unregister",
			  .command = &cmd_struct_ops_unregister,
			  .flags = SHORTENS | CHANGES },
			{ .word = "dump", .command = &cmd_struct_ops_dump, .flags = SHORTENS },
			{ .word = "help", .command = NULL, .flags = SHORTENS },
			{},
		},
	.examples = "bpfgauge struct_ops show",
};

static const struct command iter = {
	.summary = "Pin iterators",
	.verbs =
		(const struct verb[]){
			{ .word = "help", .command = NULL, .flags = SHORTENS },
			{ .word = "pin", .command = &cmd_iter_pin, .flags = SHORTENS | CHANGES },
			{},
		},
	.examples = "bpfgauge iter pin tasks.o /sys/fs/bpf/tasks",
};

static const struct command token = {
	.summary = "List what BPF tokens allow a container to do",
	.by_default = &cmd_token_show,
	.verbs =
		(const struct verb[]){
			{ .word = "show", .command = &cmd_token_show, .flags = SHORTENS },
			{ .word = "list", .command = &cmd_token_show, .flags = SHORTENS },
			{ .word = "help", .command = NULL, .flags = SHORTENS },
			{},
		},
	.examples = "bpfgauge token show",
};

const struct command cmd_root = {
	.summary = "Find out what BPF programs really cost, and read and edit their maps",
	.details =
		"\n"
		"Is BPF slowing this machine?      bpfgauge prog impact 5\n"
		"Which programs use the CPU?       bpfgauge prog top\n"
		"What does this program cost?      bpfgauge prog profile 5 name NAME\n"
		"On which source lines?            bpfgauge prog hotspots 5 name NAME\n"
		"Will it pass the verifier?        bpfgauge prog verify file NEW.o\n"
		"Does my change do more work?      bpfgauge prog count file OLD.o vs file NEW.o pcap FILE\n"
		"Is my change slower?              bpfgauge prog bench file OLD.o vs file NEW.o pcap FILE\n"
		"Which map is full or wasteful?    bpfgauge map top\n"
		"Which of its updates fail?        bpfgauge map errors 5 name NAME\n"
		"What is in it?                    bpfgauge -H map dump name NAME limit 20\n",
	.verbs =
		(const struct verb[]){
			{ .word = "help", .command = NULL, .flags = SHORTENS },
			{ .word = "batch", .command = &cmd_batch, .flags = SHORTENS | CHANGES },
			{ .word = "prog", .command = &prog, .flags = SHORTENS },
			{ .word = "map", .command = &map, .flags = SHORTENS },
			{ .word = "link", .command = &link_object, .flags = SHORTENS },
			{ .word = "cgroup", .command = &cgroup, .flags = SHORTENS },
			{ .word = "perf", .command = &perf, .flags = SHORTENS },
			{ .word = "net", .command = &net, .flags = SHORTENS },
			{ .word = "feature", .command = &feature, .flags = SHORTENS },
			{ .word = "btf", .command = &btf, .flags = SHORTENS },
			{ .word = "gen", .command = &cmd_gen, .flags = SHORTENS },
			{ .word = "struct_ops", .command = &struct_ops, .flags = SHORTENS },
			{ .word = "iter", .command = &iter, .flags = SHORTENS },
			{ .word = "token", .command = &token, .flags = SHORTENS },
			{ .word = "version", .command = &cmd_version, .flags = SHORTENS },
			{ .word = "record", .command = &cmd_record, .flags = CHANGES },
			{ .word = "export", .command = &cmd_export },
			{},
		},
	.examples = "bpfgauge prog profile 5 name xdp_firewall\n"
		    "bpfgauge prog help",
};
