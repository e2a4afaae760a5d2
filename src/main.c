/* Global options, dispatch and the exit status. */
#include <signal.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "cli/bpftool_name.h"
#include "cli/complete.h"
#include "cli/dispatch.h"
#include "cli/options.h"
#include "cmd/commands.h"
#include "kernel/libbpf_log.h"

static int finish_with_error(struct out *out, struct error *err)
{
	int status = err->usage ? STATUS_USAGE : err->no_key ? STATUS_NOT_FOUND : STATUS_FAILED;

	if (out->as_bpftool)
		status = error_to_bpftool(err, out->json);
	out_finish(out, err);
	return status;
}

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
		log_nothing();
		complete(&cmd_root, argc - 1, argv + 1, &out);
		return 0;
	}

	ret = options_parse(&options, &cmd_root, argc, argv, &err);
	out_open(&out, options.json, options.pretty, options.human);
	out.as_bpftool = is_called_bpftool(argv[0]);
	if (out.as_bpftool && options.json)
		log_nothing();
	libbpf_log_start(options.debug);
	if (!ret)
		ret = dispatch(&cmd_root,
			       &(struct context){ .options = &options, .out = &out, .err = &err });
	if (ret < 0)
		return finish_with_error(&out, &err);
	out_finish(&out, NULL);
	return out_flush(&out, &err) ? finish_with_error(&out, &err) : ret;
}
