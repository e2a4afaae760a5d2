/* map create */
#include <bpf/libbpf.h>

#include "cli/params.h"
#include "cli/parser.h"
#include "cli/selectors.h"
#include "cmd/commands.h"
#include "kernel/bpffs.h"
#include "kernel/map.h"
#include "kernel/versions.h"

struct args {
	const char *path, *name;
	uint32_t type;
	struct optional_u32 key_size, value_size, entries, flags;
	struct selector inner;
	unsigned int device;
};

static int parse_type(struct parser *parser, const struct param *param, void *field)
{
	const char *names[64] = {};
	int index;

	for (size_t i = 0; i + 1 < ARRAY_SIZE(names); i++)
		names[i] = libbpf_bpf_map_type_str(i + 1);
	index = parser_choice(parser, names, SHORTENS);
	*(uint32_t *)field = index + 1;
	return index < 0 ? index : 0;
}

static const struct param_type param_type = { .syntax = "TYPE", .parse = parse_type };

static int create(const struct args *args, int inner, struct error *err)
{
	LIBBPF_OPTS(bpf_map_create_opts, opts, .map_flags = args->flags.value,
		    .map_ifindex = args->device, .inner_map_fd = inner < 0 ? 0 : inner);
	int fd = bpf_map_create(args->type, args->name, args->key_size.value,
				args->value_size.value, args->entries.value, &opts);
	const char *rule = "check the sizes and flags; a name has only letters, digits, _ and .";

	if (fd >= 0 || (fd == -EINVAL && kernel_check_map_type(args->type, err)))
		return fd;
	if (args->type == BPF_MAP_TYPE_LPM_TRIE)
		rule = "a trie needs 'flags 1', and a key of 4 bytes more than its addresses";
	else if (args->type == BPF_MAP_TYPE_RINGBUF)
		rule = "a ring buffer has no key or value, and its entries are bytes: a power of 2, from a page";
	else if (args->type == BPF_MAP_TYPE_ARRAY_OF_MAPS ||
		 args->type == BPF_MAP_TYPE_HASH_OF_MAPS)
		rule = "a map of maps needs 'value 4', and 'inner_map MAP' as a pattern";
	return explain_privilege(err, hint(err,
					   fail_sys(err, fd, "the kernel refused to create that %s",
						    map_type_name(args->type)),
					   "%s", rule));
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	auto_close int inner = -1, fd = -1;

	if (args->inner.by && (inner = object_open_one(&map_kind, &args->inner, ctx->err)) < 0)
		return inner;
	fd = create(args, inner, ctx->err);
	return fd < 0 ? fd : pin_one(fd, args->path, ctx->options->no_mount, ctx->err);
}

static const struct param params[] = {
	PARAM(NULL, param_path, path, REQUIRED, "where to pin it, in bpffs"),
	PARAM("type", param_type, type, REQUIRED | SHORTENS, "hash, array, lpm_trie, ..."),
	PARAM("key", param_u32, key_size, SHORTENS, "the size of a key"),
	PARAM("value", param_u32, value_size, SHORTENS, "the size of a value"),
	PARAM("entries", param_u32, entries, SHORTENS, "how many it can hold"),
	PARAM("name", param_word, name, REQUIRED | SHORTENS,
	      "of which the kernel keeps 15 characters"),
	PARAM("flags", param_u32, flags, SHORTENS, "BPF_F_ flags, as a number"),
	PARAM("inner_map", param_map, inner, SHORTENS,
	      "for a map of maps: one like those it will hold"),
	PARAM("dev", param_device, device, SHORTENS, "offload to this network device"),
	{},
};

const struct command cmd_map_create = {
	.summary = "Create a map, and pin it",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples =
		"bpfgauge map create /sys/fs/bpf/seen type hash key 4 value 8 entries 1024 name seen",
};
