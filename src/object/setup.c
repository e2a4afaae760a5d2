#include "object/setup.h"

#include "base/log.h"
#include "kernel/map.h"
#include "object/libbpf_versions.h"
#include "object/variables.h"

/* BPF_F_XDP_DEV_BOUND_ONLY, which is newer than our headers. */
#define BOUND_ONLY (1 << 6)

/* Warns if the replacement map differs in type or sizes. The verifier may or may not accept it. */
static void warn_if_unlike(const struct bpf_map *map, int fd)
{
	struct bpf_map_info info;

	if (map_read_info(fd, &info) ||
	    (info.type == bpf_map__type(map) && info.key_size == bpf_map__key_size(map) &&
	     info.value_size == bpf_map__value_size(map)))
		return;
	log_warning(
		"the object's %s is of type %s, with keys of %u bytes and values of %u; its replacement is of type %s, with %u and %u",
		bpf_map__name(map), map_type_name(bpf_map__type(map)), bpf_map__key_size(map),
		bpf_map__value_size(map), map_type_name(info.type), info.key_size, info.value_size);
}

static int replace_map(const struct object_file *file, const struct replacement *replacement,
		       struct ids *replaced, struct error *err)
{
	auto_close int fd = object_open_one(&map_kind, &replacement->map, err);
	char names[768] = "";
	struct bpf_map *map;
	uint32_t index = 0;
	int ret;

	if (fd < 0)
		return fd;
	bpf_object__for_each_map(map, file->object) {
		if (replacement->name ? streq(replacement->name, bpf_map__name(map)) :
					replacement->index == index)
			break;
		TEXT_LIST(names, bpf_map__name(map));
		index++;
	}
	if (!map)
		return hint(err,
			    fail(err, -ENOENT, "%s has no such map to replace%s%s", file->path,
				 replacement->name ? ": " : "", replacement->name ?: ""),
			    "its maps, from index 0: %s", *names ? names : "none");
	if (ids_contain(replaced, index))
		return fail_usage(err, "the map %s is replaced twice", bpf_map__name(map));
	*vec_add(replaced) = index;
	warn_if_unlike(map, fd);
	ret = bpf_map__reuse_fd(map, fd);
	return ret ? fail_sys(err, ret, "cannot replace the map %s", bpf_map__name(map)) : 0;
}

static bool gets_type(const struct object_file *file, struct bpf_program *program,
		      const struct object_setup *setup)
{
	bool alone = !bpf_object__next_program(file->object, program) &&
		     !bpf_object__prev_program(file->object, program);

	return setup->type.given && (!setup->keeps_known_types || alone ||
				     bpf_program__type(program) == BPF_PROG_TYPE_UNSPEC);
}

int object_set_up(struct object_file *file, const struct object_setup *setup, struct error *err)
{
	auto_vec struct ids replaced = {};
	struct bpf_program *program;
	struct bpf_map *map;
	int ret = 0;

	file->loader = setup->loader;
	bpf_object__for_each_program(program, file->object) {
		bpf_program__set_ifindex(program, setup->device ?: setup->metadata_device);
		if (setup->metadata_device)
			bpf_program__set_flags(program, bpf_program__flags(program) | BOUND_ONLY);
		if (gets_type(file, program, setup)) {
			bpf_program__set_type(program, setup->type.type);
			bpf_program__set_expected_attach_type(program, setup->type.attach_type);
		}
	}
	bpf_object__for_each_map(map, file->object) {
		if (bpf_map__type(map) != BPF_MAP_TYPE_PERF_EVENT_ARRAY)
			bpf_map__set_ifindex(map, setup->device);
		if (setup->private_maps)
			bpf_map__set_pin_path(map, NULL);
	}
	vec_each(replacement, &setup->replacements)
		ret = ret ?: replace_map(file, replacement, &replaced, err);
	if (!ret && setup->sources)
		ret = map_sources_set_variables(setup->sources, file, err);
	vec_each(variable, &setup->variables)
		if (!ret && (ret = variable_set(file, variable->name, variable->word, err)))
			return within(err, ret, "'%s'", variable->as_typed);
	return ret;
}

static bool has_prog_array(const struct bpf_object *object)
{
	struct bpf_map *map;

	bpf_object__for_each_map(map, object)
		if (bpf_map__type(map) == BPF_MAP_TYPE_PROG_ARRAY)
			return true;
	return false;
}

int object_choose_program(struct object_file *file, const char *name, struct bpf_program **chosen,
			  struct error *err)
{
	struct bpf_program *program;
	char names[768] = "";
	size_t count = 0;

	bpf_object__for_each_program(program, file->object) {
		TEXT_LIST(names, bpf_program__name(program));
		if (!name || streq(name, bpf_program__name(program))) {
			*chosen = program;
			count++;
		}
	}
	if (count > 1)
		return hint(
			err,
			fail(err, -ENOTUNIQ, "%s holds several programs: %s", file->path, names),
			"choose one: file %s name NAME", file->path);
	if (!count)
		return hint(
			err,
			fail(err, -ENOENT, "%s holds no program %s", file->path, name ?: "at all"),
			"its programs: %s", *names ? names : "none");
	bpf_object__for_each_program(program, file->object)
		if (program == *chosen ||
		    bpf_program__type(program) != bpf_program__type(*chosen) ||
		    !has_prog_array(file->object))
			bpf_program__set_autoload(program, program == *chosen);
	return 0;
}

static int check_types(const struct object_file *file, const char *remedy, struct error *err)
{
	struct bpf_program *program;

	bpf_object__for_each_program(program, file->object) {
		const char *section = bpf_program__section_name(program);

		if (!bpf_program__autoload(program) ||
		    bpf_program__type(program) != BPF_PROG_TYPE_UNSPEC)
			continue;
		return libbpf_check_prog_section(section, err) ?:
								 hint(err,
								      fail(err, -EINVAL, "the section '%s' names no program type",
									   section),
								      "%s", remedy ?: "name a section that libbpf knows");
	}
	return 0;
}

int object_load(struct object_file *file, const struct object_setup *setup, struct pinning *pinning,
		struct error *err)
{
	int ret = check_types(file, setup->if_untyped, err) ?: object_file_load(file, pinning, err);

	return ret || !setup->sources ? ret : map_sources_fill(setup->sources, file, err);
}

int objects_check_sources(const struct object_spec *specs, size_t count,
			  const struct object_setup *setup, struct error *err)
{
	cleanup(object_file_close) struct object_file first = {};
	cleanup(object_file_close) struct object_file second = {};
	int ret;

	if (!setup->sources->len)
		return 0;
	ret = object_file_open(&first, specs[0].path, NULL, err);
	if (!ret && count == 2)
		ret = object_file_open(&second, specs[1].path, NULL, err);
	return ret ?: map_sources_check(setup->sources, &first, count == 2 ? &second : NULL, err);
}

int object_load_sharing(struct object_file *file, const struct object_file *loaded,
			struct error *err)
{
	struct bpf_map *map, *old = NULL;

	bpf_object__for_each_map(map, file->object) {
		int ret;

		old = bpf_object__next_map(loaded->object, old);
		if (!old || bpf_map__type(old) != bpf_map__type(map))
			return fail(err, -ESTALE, "%s has changed while it was in use", file->path);
		/*
		 * A program array must hold the new code. libbpf sets up an arena only as it
		 * creates it.
		 */
		if (bpf_map__fd(old) < 0 || bpf_map__type(map) == BPF_MAP_TYPE_PROG_ARRAY ||
		    bpf_map__type(map) == MAP_TYPE_ARENA)
			continue;
		ret = bpf_map__reuse_fd(map, bpf_map__fd(old));
		if (ret)
			return fail_sys(err, ret, "cannot use the map %s again",
					bpf_map__name(map));
	}
	return object_file_load(file, NULL, err);
}
