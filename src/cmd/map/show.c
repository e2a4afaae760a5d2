/* map show */
#include "cmd/commands.h"
#include "cmd/listing.h"
#include "cmd/selectors.h"
#include "kernel/descriptors.h"
#include "kernel/map.h"

struct args {
	struct selector map;
};

/* A program array accepts only programs with the same type and JIT state as its first program. */
static void show_prog_type(struct out *out, int fd)
{
	uint64_t type, jited;

	if (!descriptor_number(fd, "owner_prog_type", &type) ||
	    !descriptor_number(fd, "owner_jited", &jited))
		return;
	SHOW_TYPE(out, "owner_prog_type", "\n\towner_prog_type ", prog, type);
	out_bool(out, "owner_jited", NULL, jited);
	out_text(out, "owner%s jited", jited ? "" : " not");
}

static void show_row(struct listing *listing, const struct map *map)
{
	const struct bpf_map_info *info = &map->info;
	struct identity identity;

	map_kind.identify(map->fd, true, &identity);
	listing_start_row(listing, info->id, map_type_str(info->type), info->type);
	listing_add_cell(listing, "%s", *identity.name ? identity.name : "-");
	listing_add_cell(listing, "%u", info->key_size);
	listing_add_cell(listing, "%u", info->value_size);
	listing_add_cell(listing, "%u", info->max_entries);
	listing_add_memory(listing, map->fd);
	listing_end_row(listing, info->id, NULL);
}

static int show(struct listing *listing, int fd)
{
	cleanup(map_close) struct map map = MAP_INIT;
	const struct bpf_map_info *info = &map.info;
	struct out *out = listing->out;
	int ret = map_adopt(&map, fd, listing->ctx->err);
	bool frozen = !ret && map_is_frozen(&map);

	if (!ret && listing->as_table)
		show_row(listing, &map);
	if (ret || listing->as_table)
		return ret;
	out_object(out, NULL);
	show_map_heading(out, info);
	out_u64(out, "bytes_key", "\n\tkey %lluB", info->key_size);
	out_u64(out, "bytes_value", "  value %lluB", info->value_size);
	out_u64(out, "max_entries", "  max_entries %llu", info->max_entries);
	show_memlock(listing, fd);
	show_prog_type(out, fd);
	out_u64(out, "frozen", NULL, frozen);
	show_pins_and_btf(listing, info->id, info->btf_id);
	out_text(out, "%s", !frozen ? "" : info->btf_id ? "  frozen" : "\n\tfrozen");
	show_owners(listing, info->id);
	out_text(out, "\n");
	out_end(out);
	return 0;
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;

	return list_objects(
		ctx, &args->map,
		&(struct lister){ .kind = &map_kind,
				  .show = show,
				  .columns = { "name", "key", "value", "max_entries", "memory" } });
}

static const struct param params[] = {
	PARAM(NULL, param_map, map, 0, "only these maps"),
	{},
};

const struct command cmd_map_show = {
	.summary = "List the maps",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge map show\n"
		    "bpfgauge -f map show name rules",
};
