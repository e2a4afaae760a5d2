#include "cmd/prog/metadata.h"

#include "base/text.h"
#include "maps/typed_map.h"
#include "value/formatted.h"

#define PREFIX "bpf_metadata_"

static bool open_constants(struct typed_map *typed, const struct ids *maps)
{
	vec_each(id, maps) {
		auto_close int fd = map_kind.open_id(*id);
		struct bpf_map_info info;
		struct error why;

		if (fd >= 0 && !map_read_info(fd, &info) && info.type == BPF_MAP_TYPE_ARRAY &&
		    info.max_entries == 1 && info.btf_value_type_id &&
		    ends_with(info.name, ".rodata")) {
			int ret = typed_map_adopt(typed, take_fd(&fd), &why);

			if (ret)
				log_warning("a program's metadata is left out: %s", why.message);
			return !ret;
		}
	}
	return false;
}

void show_metadata(struct out *out, const struct ids *maps)
{
	cleanup(typed_map_close) struct typed_map typed = TYPED_MAP_INIT;
	auto_free unsigned char *bytes = NULL;
	const struct type *section;
	bool any = false;

	if (!open_constants(&typed, maps))
		return;
	section = typed.schema.value.type;
	bytes = xcalloc(1, typed.map.span);
	if (bpf_map_lookup_elem(typed.map.fd, &(uint32_t){ 0 }, bytes))
		return;
	for (const struct field *field = section->fields;
	     field < section->fields + section->n_fields; field++) {
		if (!starts_with(field->name, PREFIX))
			continue;
		if (!any) {
			out_object(out, "metadata");
			out_text(out, "\n\tmetadata:");
		}
		any = true;
		if (out->json)
			json_write_key(&out->writer, field->name + strlen(PREFIX));
		out_string(out, NULL, "\n\t\t%s = ", field->name + strlen(PREFIX));
		formatted_put(&out->writer,
			      &(struct datum){ .layout = &typed.schema.value, .bytes = bytes },
			      field, !out->json);
		out->writer.after_value = out->json;
	}
	if (any)
		out_end(out);
}
