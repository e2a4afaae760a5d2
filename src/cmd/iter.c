/* iter pin */
#include "cli/params.h"
#include "cmd/commands.h"
#include "cmd/selectors.h"
#include "kernel/map.h"
#include "object/object_file.h"

struct args {
	const char *object, *path;
	struct selector map;
};

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(pinning_end) struct pinning pinning = { .no_mount = ctx->options->no_mount };
	cleanup(object_file_close) struct object_file file = {};
	cleanup(bpf_link__destroyp) struct bpf_link *link = NULL;
	struct error *err = ctx->err;
	auto_close int map = args->map.by ? object_open_one(&map_kind, &args->map, err) : -1;
	union bpf_iter_link_info target = { .map.map_fd = map };
	LIBBPF_OPTS(bpf_iter_attach_opts, opts, .link_info = map < 0 ? NULL : &target,
		    .link_info_len = map < 0 ? 0 : sizeof(target));
	int ret = args->map.by && map < 0 ?
			  map :
			  object_file_open(
				  &file, args->object,
				  &(struct open_opts){ .relaxed_maps = ctx->options->map_compat },
				  err);
	struct bpf_program *program = ret ? NULL : bpf_object__next_program(file.object, NULL);

	if (!ret && (!program || bpf_program__expected_attach_type(program) != BPF_TRACE_ITER))
		return hint(
			err,
			fail(err, -EINVAL, "the first program of %s is no iterator", args->object),
			"an iterator has a section such as SEC(\"iter/task\")");
	ret = ret ?: pinning_check(&pinning, args->path, err);
	ret = ret ?: object_file_load(&file, &pinning, err);
	if (ret)
		return ret;
	link = bpf_program__attach_iter(program, &opts);
	if (!link)
		return hint(
			err,
			fail_bpf(err, -errno, "cannot attach %s",
				 bpf_program__section_name(program)),
			"a map iterator needs 'map MAP', with key and value sizes that suit the program; other iterators take no map");
	ret = pinning_add(&pinning, bpf_link__fd(link), args->path, err);
	pinning.keep = !ret;
	return ret;
}

static const struct param params[] = {
	PARAM(NULL, param_path, object, REQUIRED, "a compiled BPF object", .syntax = "OBJECT"),
	PARAM(NULL, param_path, path, REQUIRED, "a new path in bpffs", .syntax = "PATH"),
	PARAM("map", param_map, map, SHORTENS, "the map to iterate over, for a map iterator"),
	{},
};

const struct command cmd_iter_pin = {
	.summary = "Load and pin an iterator; reading the pin runs it",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge iter pin tasks.o /sys/fs/bpf/tasks && cat /sys/fs/bpf/tasks",
};
