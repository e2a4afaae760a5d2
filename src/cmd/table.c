/* The command table. bpftool's words stand in bpftool's order, which decides what a prefix means.
 */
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
			{},
		},
	.examples = "bpfgauge prog show\n"
		    "bpfgauge prog profile 5 id 42 cycles instructions\n"
		    "bpfgauge prog profile help",
};

const struct command cmd_root = {
	.summary = "Find out what BPF programs really cost, and read and edit their maps",
	.verbs =
		(const struct verb[]){
			{ "help", NULL, SHORTENS },
			{ "prog", &prog, SHORTENS },
			{ "version", &cmd_version, SHORTENS },
			{},
		},
	.examples = "bpfgauge prog profile 5 name xdp_firewall\n"
		    "bpfgauge prog help",
};
