/* prog load, prog loadall */
#include "base/cleanup.h"
#include "base/text.h"
#include "cli/params.h"
#include "cli/parser.h"
#include "cmd/commands.h"
#include "cmd/selectors.h"
#include "cmd/setup.h"
#include "kernel/bpffs.h"
#include "kernel/map.h"
#include "kernel/tail_call.h"

struct args {
	const char *object, *path, *map_directory, *kernel_btf;
	struct prog_type type;
	struct replacements replacements;
	unsigned int device, metadata_device;
	bool autoattach;
};

static int parse_replacement(struct parser *parser, const struct param *param, void *field)
{
	struct replacement *replacement = vec_add((struct replacements *)field);
	int ret = parser_choice(parser, (const char *const[]){ "idx", "name", NULL }, SHORTENS);

	if (ret < 0)
		return ret;
	ret = ret == 0 ? parser_u32(parser, "an index", &replacement->index) :
			 parser_word(parser, "the name of a map in the object", &replacement->name);
	return ret ?: parser_selector(parser, &map_kind, &replacement->map);
}

static const struct param_type param_replacement = {
	.syntax = "{idx N | name NAME} MAP",
	.grammar = MAP_GRAMMAR,
	.parse = parse_replacement,
	.release = vec_done,
};

static int pin_program(struct pinning *pinning, struct bpf_program *program, const char *path,
		       bool autoattach, struct error *err)
{
	cleanup(bpf_link__destroyp) struct bpf_link *link = NULL;
	int ret = autoattach ? program_attach(program, &link, err) : 0;

	if (ret)
		return ret;
	if (autoattach && !link)
		log_warning("the section of %s names nothing to attach to, so it is only pinned",
			    bpf_program__name(program));
	if (!link)
		return pinning_add(pinning, bpf_program__fd(program), path, err);
	/* Destroying a perf event's link would also disable its event, pinned or not. */
	bpf_link__disconnect(link);
	return pinning_add(pinning, bpf_link__fd(link), path, err);
}

static int pin_maps(struct pinning *pinning, const struct bpf_object *object, const char *directory,
		    struct error *err)
{
	struct bpf_map *map;

	bpf_object__for_each_map(map, object) {
		auto_free char *path = xasprintf("%s/%s", directory, bpf_map__name(map));
		const char *pinned = bpf_map__pin_path(map);
		int ret;

		/* Names such as "fw.rodata" have a dot, which bpffs does not allow. */
		for (char *dot = path + strlen(directory); (dot = strchr(dot, '.'));)
			*dot = '_';
		if (bpf_map__fd(map) < 0 || (pinned && streq(pinned, path)))
			continue;
		ret = pinning_add(pinning, bpf_map__fd(map), path, err);
		if (ret)
			return ret;
	}
	return 0;
}

static void warn_of_lost_tail_calls(const struct bpf_object *object)
{
	struct bpf_map *map;

	bpf_object__for_each_map(map, object)
		if (bpf_map__type(map) == BPF_MAP_TYPE_PROG_ARRAY &&
		    prog_array_empties_on_exit(bpf_map__fd(map)))
			log_warning(
				"nothing pins the program array %s, so the kernel empties it as we exit, and its tail calls then do nothing: add 'pinmaps FOLDER'",
				bpf_map__name(map));
}

static int load_and_pin(const struct args *args, bool all, const struct context *ctx)
{
	cleanup(pinning_end) struct pinning pinning = { .no_mount = ctx->options->no_mount };
	cleanup(object_file_close) struct object_file file = {};
	struct object_setup setup = { .type = args->type,
				      .if_untyped = "add 'type TYPE', such as 'type xdp'",
				      .device = args->device,
				      .metadata_device = args->metadata_device,
				      .replacements = args->replacements };
	struct open_opts how = { .relaxed_maps = ctx->options->map_compat,
				 .kernel_btf = args->kernel_btf };
	struct bpf_program *program = NULL;
	struct error *err = ctx->err;
	int ret;

	if (args->device && args->metadata_device)
		return fail_usage(
			err,
			"a program is either offloaded or bound for metadata: give 'offload_dev' or 'xdpmeta_dev'");
	ret = object_file_open(&file, args->object, &how, err);
	/* loadall of an object that has only maps is a way to create and pin them. */
	if (!ret && !bpf_object__next_program(file.object, NULL) &&
	    (!all || !bpf_object__next_map(file.object, NULL)))
		return hint(err, fail(err, -ENOENT, "%s holds no program", file.path),
			    "mark each program with its section, such as SEC(\"xdp\")%s",
			    all ? "" : "; for maps alone, use 'prog loadall'");
	ret = ret ?: object_set_up(&file, &setup, err);
	ret = ret ?: pinning_check(&pinning, args->path, err);
	ret = ret ?: object_load(&file, &setup, &pinning, err);
	if (!ret && bpf_object__btf(file.object) && bpf_object__btf_fd(file.object) < 0)
		log_warning(
			"the kernel refused the BTF of %s, so it has no types or source lines; --debug shows why",
			args->object);
	while (!ret && (program = bpf_object__next_program(file.object, program))) {
		auto_free char *own = xasprintf("%s/%s", args->path, bpf_program__name(program));

		if (!bpf_program__autoload(program) && all)
			continue;
		ret = pin_program(&pinning, program, all ? own : args->path, args->autoattach, err);
		if (!all)
			break;
	}
	if (!ret && args->map_directory)
		ret = pin_maps(&pinning, file.object, args->map_directory, err);
	pinning.keep = !ret;
	if (!ret)
		warn_of_lost_tail_calls(file.object);
	return ret;
}

static int run_load(const void *args, const struct context *ctx)
{
	return load_and_pin(args, false, ctx);
}

static int run_loadall(const void *args, const struct context *ctx)
{
	return load_and_pin(args, true, ctx);
}

static const struct param params[] = {
	PARAM(NULL, param_path, object, REQUIRED, "a compiled BPF object", .syntax = "OBJECT"),
	PARAM(NULL, param_path, path, REQUIRED, "where to pin, in bpffs", .syntax = "PATH"),
	PARAM("type", param_prog_type, type, SHORTENS,
	      "the program type; overrides the section names"),
	PARAM("map", param_replacement, replacements, SHORTENS | REPEATS,
	      "use an existing map instead of one in the object"),
	PARAM("offload_dev", param_device, device, SHORTENS, "offload to this network device"),
	PARAM("dev", param_device, device, SHORTENS, "an older word for offload_dev"),
	PARAM("xdpmeta_dev", param_device, metadata_device, SHORTENS,
	      "bind to this device, to read its XDP metadata"),
	PARAM("pinmaps", param_path, map_directory, SHORTENS, "pin the maps in this directory",
	      .syntax = "FOLDER"),
	PARAM("autoattach", param_flag, autoattach, SHORTENS,
	      "attach by section name, and pin the link instead"),
	PARAM("kernel_btf", param_path, kernel_btf, SHORTENS,
	      "relocate against this BTF instead of the kernel's"),
	{},
};

const struct command cmd_prog_load = {
	.summary = "Load an object, and pin its first program",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run_load,
	.examples = "bpfgauge prog load firewall.o /sys/fs/bpf/fw pinmaps /sys/fs/bpf/fw_maps",
};

const struct command cmd_prog_loadall = {
	.summary = "Load an object, and pin all its programs in a directory",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run_loadall,
	.examples = "bpfgauge prog loadall tracer.o /sys/fs/bpf/tracer autoattach",
};
