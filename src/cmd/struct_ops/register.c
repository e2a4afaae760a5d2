/* struct_ops register, struct_ops unregister */
#include "base/input.h"
#include "base/text.h"
#include "cli/params.h"
#include "cmd/commands.h"
#include "cmd/selectors.h"
#include "cmd/struct_ops/find.h"
#include "kernel/link.h"
#include "object/libbpf_versions.h"
#include "object/setup.h"

/* BPF_F_LINK, which is newer than our headers. */
#define NEEDS_LINK (1 << 13)

struct args {
	const char *object, *link_directory;
	struct selector map;
};

/* What has been registered. It is unregistered at the end, unless it was pinned or kept. */
struct registration {
	struct bpf_link *link;
	uint32_t map_id, link_id; /* the link's id is 0 if the kernel has no link for it */
};

struct registrations {
	struct registration *at;
	size_t len, cap;
};

static void registrations_done(struct registrations *all)
{
	vec_each(each, all)
		bpf_link__destroy(each->link);
	vec_done(all);
}

static void log_change(const char *what, const struct ops_maps *maps, const struct map *map,
		       uint32_t link_id, const struct out *out)
{
	const char *type = ops_struct_name(maps, map);

	if (out->json)
		return;
	if (link_id)
		log_note("%s %s %s map id %u link id %u", what, type, map->info.name, map->info.id,
			 link_id);
	else
		log_note("%s %s %s id %u", what, type, map->info.name, map->info.id);
}

/* This runs before anything is registered, since a scheduler takes effect at once. */
static int check_link_directory(const struct object_file *file, const char *directory,
				const struct pinning *pinning, struct error *err)
{
	struct bpf_map *map;

	bpf_object__for_each_map(map, file->object) {
		if (bpf_map__type(map) != BPF_MAP_TYPE_STRUCT_OPS ||
		    !(bpf_map__map_flags(map) & NEEDS_LINK))
			continue;
		if (directory)
			return pinning_check(pinning, directory, err);
		return hint(
			err,
			fail(err, -EINVAL, "%s lasts only as long as its link", bpf_map__name(map)),
			"add a directory to pin the link in, such as /sys/fs/bpf/struct_ops");
	}
	return 0;
}

static int register_one(struct registration *made, struct bpf_map *map, const char *directory,
			struct pinning *pinning, struct error *err)
{
	auto_free char *path = NULL;
	struct bpf_map_info info;
	struct link link;
	int ret;

	made->link = bpf_map__attach_struct_ops(map);
	if (!made->link)
		return hint(
			err, fail_bpf(err, -errno, "cannot register %s", bpf_map__name(map)),
			"its name must be new, the operations that the kernel requires must be there, and only one scheduler can run");
	map_read_info(bpf_map__fd(map), &info);
	made->map_id = info.id;
	if (!(bpf_map__map_flags(map) & NEEDS_LINK))
		return 0;
	ret = link_read(bpf_link__fd(made->link), &link);
	if (ret)
		return fail_bpf(err, ret, "cannot read the link of %s", bpf_map__name(map));
	made->link_id = link.info.id;
	path = xasprintf("%s/%s", directory, bpf_map__name(map));
	return pinning_add(pinning, bpf_link__fd(made->link), path, err);
}

static int register_all(struct registrations *all, const struct object_file *file,
			const char *directory, struct pinning *pinning, struct error *err)
{
	struct bpf_map *map;
	int ret = 0;

	bpf_object__for_each_map(map, file->object)
		if (!ret && bpf_map__type(map) == BPF_MAP_TYPE_STRUCT_OPS)
			ret = register_one(vec_add(all), map, directory, pinning, err);
	if (!all->len)
		return hint(err, fail(err, -ENOENT, "%s holds no struct_ops", file->path),
			    "define a struct_ops as a variable in SEC(\".struct_ops\")");
	return ret;
}

static int run_register(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(pinning_end) struct pinning pinning = { .no_mount = ctx->options->no_mount };
	cleanup(object_file_close) struct object_file file = {};
	cleanup(registrations_done) struct registrations all = {};
	cleanup(ops_maps_close) struct ops_maps maps = {};
	struct open_opts how = { .relaxed_maps = ctx->options->map_compat };
	int ret = object_file_open(&file, args->object, &how, ctx->err);

	/* An older libbpf may load the object, and ignore a struct_ops that it does not know. */
	ret = ret ?: libbpf_check_data_sections(input_path(args->object), ctx->err);
	ret = ret ?: object_load(&file, &(struct object_setup){}, &pinning, ctx->err);
	ret = ret ?: check_link_directory(&file, args->link_directory, &pinning, ctx->err);
	ret = ret ?: register_all(&all, &file, args->link_directory, &pinning, ctx->err);
	ret = ret ?: ops_maps_open(&maps, &(struct selector){ .by = BY_NOTHING }, ctx->err);
	if (ret)
		return ret;
	pinning.keep = true;
	vec_each(each, &all) {
		if (!each->link_id)
			bpf_link__disconnect(each->link);
		vec_each(map, &maps.all)
			if (map->info.id == each->map_id)
				log_change("Registered", &maps, map, each->link_id, ctx->out);
	}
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
			"a struct_ops that a link holds ends with 'link detach', or with the link's pin; one that is already unregistered is freed when its last user is gone");
	log_change("Unregistered", &maps, maps.all.at, 0, ctx->out);
	return 0;
}

const struct command cmd_struct_ops_register = {
	.summary = "Load an object, and register all its struct_ops",
	.params =
		(const struct param[]){
			PARAM(NULL, param_path, object, REQUIRED, "a compiled BPF object",
			      .syntax = "OBJECT"),
			PARAM(NULL, param_path, link_directory, 0,
			      "where to pin the links, for a struct_ops that has one",
			      .syntax = "FOLDER"),
			{},
		},
	.args_size = sizeof(struct args),
	.run = run_register,
	.examples = "bpfgauge struct_ops register dctcp.o\n"
		    "bpfgauge struct_ops register scheduler.o /sys/fs/bpf/scheduler",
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
