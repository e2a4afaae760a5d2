/* struct_ops register, struct_ops unregister */
#include "cli/params.h"
#include "cmd/commands.h"
#include "cmd/selectors.h"
#include "cmd/struct_ops/find.h"
#include "object/object_file.h"

/* BPF_F_LINK, which is newer than our headers. */
#define NEEDS_LINK (1 << 13)

struct args {
	const char *object;
	struct selector map;
};

struct links {
	struct bpf_link **at;
	size_t len, cap;
};

/* Destroying a link unregisters its struct_ops, unless the link was disconnected first. */
static void links_destroy(struct links *links)
{
	vec_each(link, links)
		bpf_link__destroy(*link);
	vec_done(links);
}

static void log_change(const char *what, const struct ops_maps *maps, const struct map *map,
		       const struct out *out)
{
	if (!out->json)
		log_note("%s %s %s id %u", what, ops_struct_name(maps, map), map->info.name,
			 map->info.id);
}

static int register_all(const struct object_file *file, struct links *links, struct ids *ids,
			struct error *err)
{
	struct bpf_map_info info;
	struct bpf_map *map;

	bpf_object__for_each_map(map, file->object) {
		if (bpf_map__type(map) != BPF_MAP_TYPE_STRUCT_OPS)
			continue;
		if (bpf_map__map_flags(map) & NEEDS_LINK)
			return hint(err,
				    fail(err, -EOPNOTSUPP, "%s lasts only as long as a link",
					 bpf_map__name(map)),
				    "put it in SEC(\".struct_ops\"), or use its own loader");
		if (!(*vec_add(links) = bpf_map__attach_struct_ops(map)))
			return hint(
				err,
				fail_bpf(err, -errno, "cannot register %s", bpf_map__name(map)),
				"its name must be new, and the operations that the kernel requires must be there");
		map_read_info(bpf_map__fd(map), &info);
		*vec_add(ids) = info.id;
	}
	if (!links->len)
		return hint(err, fail(err, -ENOENT, "%s holds no struct_ops", file->path),
			    "define a struct_ops as a variable in SEC(\".struct_ops\")");
	return 0;
}

static int run_register(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(pinning_end) struct pinning pinning = { .no_mount = ctx->options->no_mount };
	cleanup(object_file_close) struct object_file file = {};
	cleanup(links_destroy) struct links links = {};
	cleanup(ops_maps_close) struct ops_maps maps = {};
	auto_vec struct ids ids = {};
	int ret = object_file_open(&file, args->object, ctx->options->map_compat, ctx->err);

	ret = ret ?: object_file_load(&file, &pinning, ctx->err);
	ret = ret ?: register_all(&file, &links, &ids, ctx->err);
	ret = ret ?: ops_maps_open(&maps, &(struct selector){ .by = BY_NOTHING }, ctx->err);
	if (ret)
		return ret;
	pinning.keep = true;
	vec_each(link, &links)
		bpf_link__disconnect(*link);
	vec_each(map, &maps.all)
		if (ids_contain(&ids, map->info.id))
			log_change("Registered", &maps, map, ctx->out);
	return 0;
}

static int run_unregister(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(ops_maps_close) struct ops_maps maps = {};
	int ret = ops_maps_open(&maps, &args->map, ctx->err);

	if (!ret && maps.all.len > 1)
		return object_open_one(&map_kind, &args->map, ctx->err);
	if (ret)
		return ret;
	ret = bpf_map_delete_elem(maps.all.at->fd, &(int){ 0 });
	if (ret)
		return hint(
			ctx->err,
			fail_bpf(ctx->err, ret, "cannot unregister %s", maps.all.at->name),
			"a struct_ops that a link holds ends with that link; one that is already unregistered is freed when its last user is gone");
	log_change("Unregistered", &maps, maps.all.at, ctx->out);
	return 0;
}

const struct command cmd_struct_ops_register = {
	.summary = "Load an object, and register all its struct_ops",
	.params =
		(const struct param[]){
			PARAM(NULL, param_path, object, REQUIRED, "a compiled BPF object",
			      .syntax = "OBJECT"),
			{},
		},
	.args_size = sizeof(struct args),
	.run = run_register,
	.examples = "bpfgauge struct_ops register dctcp.o",
};

const struct command cmd_struct_ops_unregister = {
	.summary = "Unregister one struct_ops",
	.params =
		(const struct param[]){ PARAM(NULL, param_map, map, REQUIRED, "the struct_ops map"),
					{} },
	.args_size = sizeof(struct args),
	.run = run_unregister,
	.examples = "bpfgauge struct_ops unregister name dctcp",
};
