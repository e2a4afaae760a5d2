/* prog pin */
#include "cli/params.h"
#include "cli/selectors.h"
#include "cmd/commands.h"
#include "kernel/bpffs.h"
#include "kernel/prog.h"

struct args {
	struct selector prog;
	const char *path;
};

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;

	return pin_selected(&prog_kind, &args->prog, args->path, ctx->options->no_mount, ctx->err);
}

static const struct param params[] = {
	PARAM(NULL, param_prog, prog, REQUIRED, "the program"),
	PARAM(NULL, param_path, path, REQUIRED, "a new path in bpffs"),
	{},
};

const struct command cmd_prog_pin = {
	.summary = "Give a program a path, which keeps it loaded",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge prog pin id 42 /sys/fs/bpf/firewall",
};
