/* struct_ops show, struct_ops dump */

#include "cmd/commands.h"
#include "cmd/selectors.h"
#include "cmd/struct_ops/find.h"
#include "code/prototype.h"
#include "kernel/prog.h"
#include "kernel/struct_ops.h"
#include "value/formatted.h"
#include "value/layout_btf.h"

struct args {
	struct selector map;
};

static int run_show(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(ops_maps_close) struct ops_maps maps = {};
	struct out *out = ctx->out;
	int ret = ops_maps_open(&maps, &args->map, ctx->err);

	if (ret)
		return ret;
	if (args->map.by != BY_ID)
		out_array(out, NULL);
	vec_each(map, &maps.all) {
		out_object(out, NULL);
		out_u64(out, "id", "%llu: ", map->info.id);
		out_string(out, "name", "%-15s ", map->info.name);
		out_string(out, "kernel_struct_ops", "%-32s\n", ops_struct_name(&maps, map));
		out_end(out);
	}
	if (args->map.by != BY_ID)
		out_end(out);
	return 0;
}

/* Where the struct has a function's address, the map's value has a program's id. */
static void put_operation(struct json_writer *writer, const struct btf *kernel, uint32_t proto,
			  uint32_t prog_id)
{
	auto_free char *prototype = prototype_text(kernel, proto),
		       *name = prog_id ? prog_name_of(prog_id) : NULL;
	auto_free char *text = name ? xasprintf("%s %s/prog_id:%u", prototype, name, prog_id) :
				      xasprintf("%s %u", prototype, prog_id);

	json_write_string(writer, text);
}

static void put_field(struct json_writer *writer, const struct btf *kernel, uint32_t id,
		      const struct datum *datum, const struct field *field, bool plain)
{
	const struct btf_type *type = btf_resolved(kernel, id);

	if (is_operation(kernel, id)) {
		put_operation(writer, kernel, type->type,
			      bits_load(datum->bytes, field->offset, 32));
	} else if (btf_is_struct(type) && field->type->n_members == btf_vlen(type)) {
		json_write_object(writer);
		for (size_t i = 0; i < btf_vlen(type); i++) {
			struct field member = field_in(field, &field->type->members[i]);

			put_field(put_name(writer, &member), kernel, btf_members(type)[i].type,
				  datum, &member, plain);
		}
		json_write_end(writer);
	} else {
		formatted_put(writer, datum, field, plain);
	}
}

/*
 * Writes {NAME: data}, where the data is the map's value (IS_VALUE) or its bpf_map_info, decoded as
 * the kernel's BTF type ID.
 */
static void put_typed(struct json_writer *writer, const struct btf *kernel, const char *name,
		      uint32_t id, int map_fd, bool is_value, bool plain)
{
	cleanup(layout_done) struct layout layout = {};
	auto_free unsigned char *bytes = NULL;
	struct field all;
	uint32_t size;

	layout_from_btf(&layout, kernel, id);
	bytes = xcalloc(1, layout.size);
	size = layout.size;
	all = whole(layout.type);
	json_write_object(writer);
	json_write_key(writer, name);
	if (is_value ? bpf_map_lookup_elem(map_fd, &(int){ 0 }, bytes) :
		       bpf_obj_get_info_by_fd(map_fd, bytes, &size))
		json_write_null(writer);
	else
		put_field(writer, kernel, id, &(struct datum){ .layout = &layout, .bytes = bytes },
			  &all, plain);
	json_write_end(writer);
}

static int run_dump(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(ops_maps_close) struct ops_maps maps = {};
	struct json_writer *writer = &ctx->out->writer;
	bool plain = !ctx->out->json;
	int ret = ops_maps_open(&maps, &args->map, ctx->err);

	if (ret)
		return ret;
	writer->pretty |= plain;
	json_write_array(writer);
	vec_each(map, &maps.all) {
		uint32_t value = map->info.btf_vmlinux_value_type_id;

		put_typed(writer, maps.kernel, "bpf_map_info",
			  btf__find_by_name_kind(maps.kernel, "bpf_map_info", BTF_KIND_STRUCT),
			  map->fd, false, plain);
		if (value < btf__type_cnt(maps.kernel) &&
		    btf__resolve_size(maps.kernel, value) == map->info.value_size)
			put_typed(writer, maps.kernel, ops_value_name(&maps, map), value, map->fd,
				  true, plain);
	}
	json_write_end(writer);
	return 0;
}

static const struct param params[] = {
	PARAM(NULL, param_map, map, 0, "show only this struct_ops map"),
	{},
};

const struct command cmd_struct_ops_show = {
	.summary = "List the registered struct_ops",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run_show,
	.examples = "bpfgauge struct_ops show",
};

const struct command cmd_struct_ops_dump = {
	.summary = "Show the fields and programs of each struct_ops",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run_dump,
	.examples = "bpfgauge struct_ops dump name dctcp",
};
