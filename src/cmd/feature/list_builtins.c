/* feature list_builtins */
#include "cli/params.h"
#include "cmd/commands.h"
#include "code/insn.h"
#include "kernel/type_names.h"

struct args {
	int group;
};

enum group {
	PROG_TYPES = 1,
	MAP_TYPES,
	ATTACH_TYPES,
	LINK_TYPES,
	HELPERS
};

static const char *name_in(enum group group, int number)
{
	switch (group) {
	case PROG_TYPES:
		return prog_type_str(number);
	case MAP_TYPES:
		return map_type_str(number);
	case ATTACH_TYPES:
		return attach_type_str(number);
	case LINK_TYPES:
		return link_type_str(number);
	default:
		return helper_name(number);
	}
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	const char *name;

	out_array(ctx->out, NULL);
	for (int number = 0; (name = name_in(args->group, number)); number++)
		out_string(ctx->out, "", "%s\n", name);
	out_end(ctx->out);
	return 0;
}

static const struct param params[] = {
	PARAM(NULL, param_choice, group, REQUIRED | SHORTENS, "the group of names to list",
	      .choices = (const char *const[]){ "prog_types", "map_types", "attach_types",
						"link_types", "helpers", NULL }),
	{},
};

const struct command cmd_feature_list_builtins = {
	.summary = "List the names that this build knows, whatever the kernel has",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge feature list_builtins map_types",
};
