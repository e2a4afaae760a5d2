/* prog pin, map pin, link pin */
#include "cli/params.h"
#include "cmd/commands.h"
#include "cmd/selectors.h"
#include "kernel/bpffs.h"

struct args {
	struct selector object;
	const char *path;
};

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	auto_close int fd = object_open_one(args->object.kind, &args->object, ctx->err);

	return fd < 0 ? fd : pin_one(fd, args->path, ctx->options->no_mount, ctx->err);
}

#define PIN_COMMAND(param_type, noun, effect, example)                                          \
	{                                                                                       \
		.summary = "Pin a " noun " in bpffs, which keeps it " effect,                   \
		.params =                                                                       \
			(const struct param[]){                                                 \
				PARAM(NULL, param_type, object, REQUIRED, "the " noun),         \
				PARAM(NULL, param_path, path, REQUIRED, "a new path in bpffs"), \
				{},                                                             \
			},                                                                      \
		.args_size = sizeof(struct args),                                               \
		.run = run,                                                                     \
		.examples = (example),                                                          \
	}

const struct command cmd_prog_pin = PIN_COMMAND(param_prog, "program", "loaded",
						"bpfgauge prog pin id 42 /sys/fs/bpf/firewall");
const struct command cmd_map_pin =
	PIN_COMMAND(param_map, "map", "alive", "bpfgauge map pin name rules /sys/fs/bpf/rules");
const struct command cmd_link_pin =
	PIN_COMMAND(param_link, "link", "attached", "bpfgauge link pin id 7 /sys/fs/bpf/tracer");
