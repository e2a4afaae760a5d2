/* map create */
#include <bpf/libbpf.h>
#include <ctype.h>
#include <string.h>

#include "cli/params.h"
#include "cli/parser.h"
#include "cmd/commands.h"
#include "cmd/selectors.h"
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
		names[i] = map_type_str(i + 1);
	index = parser_choice(parser, names, SHORTENS);
	*(uint32_t *)field = index + 1;
	return index < 0 ? index : 0;
}

static const struct param_type param_type = { .syntax = "TYPE", .parse = parse_type };

/* The kernel gives only EINVAL, so this checks each thing that it could mean. */
static const char *cause_of_invalid(const struct args *args)
{
	struct map like = { .info.type = args->type };
	uint32_t key = args->key_size.value, value = args->value_size.value,
		 entries = args->entries.value;

	for (size_t i = 0; args->name[i] && i < BPF_OBJ_NAME_LEN - 1; i++)
		if (!isalnum((unsigned char)args->name[i]) && !strchr("_.", args->name[i]))
			return "a name has only letters, digits, _ and .";
	if (args->type == BPF_MAP_TYPE_RINGBUF && (key || value))
		return "a ring buffer has no key or value";
	if (args->type == BPF_MAP_TYPE_RINGBUF &&
	    (entries & (entries - 1) || entries < (uint32_t)getpagesize()))
		return "for a ring buffer, 'entries' is the size in bytes: a power of 2, and at least a page";
	if (map_is(&like, MAP_WALKABLE | MAP_POPS) && (!entries || !value))
		return "this type needs 'entries' and 'value' above 0";
	if (map_is(&like, MAP_INDEXED) && key != 4)
		return "this type needs 'key 4'";
	if (map_is(&like, MAP_POPS) ? key : map_is(&like, MAP_WALKABLE) && !key)
		return key ? "this type has no key" : "this type needs a 'key' above 0";
	if (args->type == BPF_MAP_TYPE_LPM_TRIE && !(args->flags.value & BPF_F_NO_PREALLOC))
		return "a trie needs 'flags 1'";
	if (args->type == BPF_MAP_TYPE_LPM_TRIE && (key <= 4 || key > 260))
		return "a trie's key is 4 bytes for the length, and 1 to 256 for the address";
	if (map_is(&like, MAP_OF_PROGS | MAP_OF_MAPS) && value != 4)
		return "this type needs 'value 4'";
	if (map_is(&like, MAP_OF_MAPS) && !args->inner.by)
		return "a map of maps needs 'inner_map MAP' as a template";
	if (args->flags.value)
		return "this type does not take those flags";
	return "this type has rules of its own for its sizes, or needs BTF, which 'map create' cannot give";
}

static int create(const struct args *args, int inner, struct error *err)
{
	LIBBPF_OPTS(bpf_map_create_opts, opts, .map_flags = args->flags.value,
		    .map_ifindex = args->device, .inner_map_fd = inner < 0 ? 0 : inner);
	int fd = bpf_map_create(args->type, args->name, args->key_size.value,
				args->value_size.value, args->entries.value, &opts);

	if (fd >= 0 || (fd == -EINVAL && kernel_check_map_type(args->type, err)))
		return fd;
	fd = fail_bpf(err, fd, "the kernel refused to create that %s", map_type_name(args->type));
	if (fd == -E2BIG || fd == -ENOMEM)
		return hint(err, fd, "use fewer entries, or a smaller key or value");
	return fd == -EINVAL || fd == -EBADF ? hint(err, fd, "%s", cause_of_invalid(args)) : fd;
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
	      "the map's name; the kernel keeps 15 characters"),
	PARAM("flags", param_u32, flags, SHORTENS, "BPF_F_ flags, as a number"),
	PARAM("inner_map", param_map, inner, SHORTENS,
	      "for a map of maps: a template for its inner maps"),
	PARAM("offload_dev", param_device, device, SHORTENS, "offload to this network device"),
	PARAM("dev", param_device, device, SHORTENS, "an older word for offload_dev"),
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
