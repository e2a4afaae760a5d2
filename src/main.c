/* Global options, dispatch and the exit status. */
#include <signal.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "cli/complete.h"
#include "cli/dispatch.h"
#include "cli/options.h"
#include "cmd/commands.h"
#include "kernel/libbpf_log.h"

int main(int argc, char **argv)
{
	cleanup(options_done) struct options options = {};
	struct error err = {};
	struct out out;
	int ret;

	/* A closed pipe ends us quietly, whatever our parent does with the signal. */
	signal(SIGPIPE, SIG_DFL);
	/* If our parent left this ignored, our children's statuses would be lost. */
	signal(SIGCHLD, SIG_DFL);
	if (argc > 1 && streq(argv[1], COMPLETE_WORD)) {
		out_open(&out, false, false, false);
		libbpf_log_start(false);
		log_no_warnings();
		complete(&cmd_root, argc - 1, argv + 1, &out);
		return 0;
	}

	ret = options_parse(&options, &cmd_root, argc, argv, &err);
	out_open(&out, options.json, options.pretty, options.human);
	libbpf_log_start(options.debug);
	if (!ret)
		ret = dispatch(&cmd_root,
			       &(struct context){ .options = &options, .out = &out, .err = &err });
	out_finish(&out, ret < 0 ? &err : NULL);
	if (ret < 0)
		return err.usage ? STATUS_USAGE : err.no_key ? STATUS_NOT_FOUND : STATUS_FAILED;
	if (out_flush(&out, &err)) {
		out_finish(&out, &err);
		return STATUS_FAILED;
	}
	return ret;
}
