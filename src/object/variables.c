#include "object/variables.h"

#include "base/text.h"
#include "kernel/btf.h"
#include "value/encode_words.h"
#include "value/layout_btf.h"

static bool is_folded(const struct btf *btf, const struct btf_type *type)
{
	bool is_const = false, is_volatile = false;

	do {
		type = btf__type_by_id(btf,
				       btf_is_array(type) ? btf_array(type)->type : type->type);
		is_const |= btf_kind(type) == BTF_KIND_CONST;
		is_volatile |= btf_is_volatile(type);
	} while (btf_is_mod(type) || btf_is_typedef(type) || btf_is_array(type));
	return is_const && !is_volatile;
}

void variables_find(struct variables *variables, const struct bpf_object *object)
{
	const struct btf *btf = bpf_object__btf(object);
	struct bpf_map *map;

	bpf_object__for_each_map(map, object) {
		const struct btf_type *section =
			btf && bpf_map__is_internal(map) ?
				btf__type_by_id(btf, bpf_map__btf_value_type_id(map)) :
				NULL;

		/* libbpf fills .kconfig itself, as it loads. */
		if (!section || !btf_is_datasec(section) ||
		    ends_with(bpf_map__name(map), ".kconfig"))
			continue;
		for (size_t i = 0; i < btf_vlen(section); i++) {
			const struct btf_var_secinfo *secinfo = btf_var_secinfos(section) + i;

			*vec_add(variables) = (struct variable){
				.name = btf_name_of(btf, secinfo->type),
				.map = map,
				.offset = secinfo->offset,
				.size = secinfo->size,
				.type = btf__type_by_id(btf, secinfo->type)->type,
				.folded = is_folded(btf, btf__type_by_id(btf, secinfo->type))
			};
		}
	}
}

static int assign(const struct object_file *file, struct bpf_map *map, char *assignment,
		  struct error *err)
{
	cleanup(layout_done) struct layout layout = {};
	cleanup(patch_done) struct patch patch = {};
	size_t size = 0;
	const void *initial = bpf_map__initial_value(map, &size);
	auto_free unsigned char *bytes = xmemdup(initial, size);
	int ret;

	layout_from_btf(&layout, bpf_object__btf(file->object), bpf_map__btf_value_type_id(map));
	if (layout.size != size)
		return fail(err, -EINVAL, "the BTF of %s does not fit its variables", file->path);
	patch_init(&patch, &layout);
	ret = encode_words(&patch, &assignment, 1, err);
	if (ret < 0)
		return ret;
	/* What looks like padding may be a string that the compiler put between the variables. */
	for (size_t i = 0; i < size; i++)
		bytes[i] = (bytes[i] & ~patch.mask[i]) | patch.bytes[i];
	ret = bpf_map__set_initial_value(map, bytes, size);
	return ret ? fail_sys(err, ret, "cannot set the variable") : 0;
}

int variable_set(const struct object_file *file, const char *name, const char *word,
		 struct error *err)
{
	auto_free char *assignment = xasprintf(".%s=%s", name, word);
	auto_vec struct variables variables = {};
	char names[768] = "";

	variables_find(&variables, file->object);
	vec_each(variable, &variables) {
		if (!starts_with(name, variable->name) ||
		    !strchr(".[", name[strlen(variable->name)])) {
			if (!variable->folded)
				TEXT_LIST(names, variable->name);
			continue;
		}
		if (variable->folded)
			return hint(err,
				    fail(err, -EINVAL,
					 "the compiler has built the value of %s into the code",
					 variable->name),
				    "declare it 'const volatile'");
		return assign(file, variable->map, assignment, err);
	}
	return hint(err, fail(err, -ENOENT, "%s has no variable '%s'", file->path, name),
		    "its variables: %s", *names ? names : "none (an object needs -g to name them)");
}

static int copy_variable(const struct object_file *file, const struct variable *variable,
			 const struct type *type, const unsigned char *value, struct error *err)
{
	cleanup(layout_done) struct layout layout = {};
	size_t size = 0;
	const void *initial = bpf_map__initial_value(variable->map, &size);
	auto_free unsigned char *bytes = xmemdup(initial, size);
	int ret;

	layout_from_btf(&layout, bpf_object__btf(file->object), variable->type);
	if (!types_equal(layout.type, type) || (uint64_t)variable->offset + type->size > size)
		return hint(
			err,
			fail(err, -EINVAL, "the variable %s has another type in %s", variable->name,
			     file->path),
			"remove the snapshot from the folder, and set the variables with 'var'");
	memcpy(bytes + variable->offset, value, type->size);
	ret = bpf_map__set_initial_value(variable->map, bytes, size);
	return ret ? fail_sys(err, ret, "cannot set the variable %s", variable->name) : 0;
}

int variables_copy(const struct object_file *file, const struct type *section,
		   const unsigned char *bytes, struct error *err)
{
	auto_vec struct variables variables = {};
	int count = 0;

	variables_find(&variables, file->object);
	vec_each(variable, &variables) {
		const struct field *field =
			type_field(section, variable->name, strlen(variable->name), 0);
		int ret;

		if (!field || variable->folded)
			continue;
		ret = copy_variable(file, variable, field->type, bytes + field->offset / 8, err);
		if (ret)
			return ret;
		count++;
	}
	return count;
}
