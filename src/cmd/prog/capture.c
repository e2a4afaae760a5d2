/* prog capture */
#include "capture/capture.h"

#include "base/number.h"
#include "cli/params.h"
#include "cli/parser.h"
#include "cmd/commands.h"
#include "cmd/selectors.h"

struct args {
	struct capture_opts opts;
	struct optional_u32 count;
};

static int parse_run_time(struct parser *parser, const struct param *param, void *field)
{
	const char *word;
	int ret = parser_word(parser, "a duration", &word);

	if (!ret && parse_short_duration(word, field))
		return hint(parser->err,
			    fail_usage(parser->err, "'%s' is not a duration above zero", word),
			    "write a number and its unit: 500ns, 2us, 1ms");
	return ret;
}

static const struct param_type param_run_time = { .syntax = "DURATION", .parse = parse_run_time };

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(capture_done) struct capture capture = {};
	struct capture_opts opts = args->opts;
	int ret;

	opts.count = args->count.value;
	opts.command_to_stderr = ctx->out->json;
	ret = capture_run(&capture, &opts, ctx->err);
	if (ret)
		return ret;
	capture_print(ctx->out, &capture, &opts);
	return capture.status;
}

static const struct param params[] = {
	PARAM(NULL, param_duration, opts.duration, 0, "stop after this long; otherwise at Ctrl-C"),
	PARAM(NULL, param_prog, opts.prog, REQUIRED, "an XDP or tc program"),
	PARAM("file", param_path, opts.path, REQUIRED, "the pcapng file to write",
	      .syntax = "PATH"),
	PARAM("count", param_count, count, 0, "stop after this many packets"),
	PARAM("retval", param_word, opts.retval, 0, "keep only this verdict, such as XDP_DROP",
	      .syntax = "VALUE"),
	PARAM("slower", param_run_time, opts.slower, 0, "keep only runs this slow, such as 2us"),
	PARAM("maps", param_path, opts.folder, 0, "first save the program's maps here",
	      .syntax = "FOLDER"),
	PARAM("--", param_command, opts.command, 0, "capture while this command runs"),
	{},
};

const struct command cmd_prog_capture = {
	.summary = "Record the packets that an XDP or tc program receives",
	.details =
		"The file has dropped packets too, each with its verdict and duration. tcpdump,\n"
		"Wireshark and 'prog bench' read it. Capturing needs fentry.\n",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge prog capture 10 name xdp_firewall file traffic.pcapng maps saved\n"
		    "bpfgauge prog capture id 42 file slow.pcapng slower 2us count 100",
};
