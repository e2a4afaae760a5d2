#include "code/btf_output.h"

#include "base/text.h"

DEFINE_CLEANUP(struct btf_dump *, btf_dump__free)

static const char *const kinds[] = { "UNKNOWN", "INT",	    "PTR",	"ARRAY",      "STRUCT",
				     "UNION",	"ENUM",	    "FWD",	"TYPEDEF",    "VOLATILE",
				     "CONST",	"RESTRICT", "FUNC",	"FUNC_PROTO", "VAR",
				     "DATASEC", "FLOAT",    "DECL_TAG", "TYPE_TAG",   "ENUM64" };

static const char *kind_of(const struct btf_type *type)
{
	return kinds[btf_kind(type) < ARRAY_SIZE(kinds) ? btf_kind(type) : 0];
}

static const char *name_at(const struct btf *btf, uint32_t offset)
{
	return offset ? btf__name_by_offset(btf, offset) : "(anon)";
}

static const char *linkage_name(uint32_t linkage)
{
	static const char *const names[] = { "static", "global", "extern" };

	return linkage < ARRAY_SIZE(names) ? names[linkage] : "(unknown)";
}

static void show_number(struct out *out, const char *key, uint64_t value)
{
	out_text(out, " %s=", key);
	out_u64(out, key, "%llu", value);
}

static void show_signed(struct out *out, const char *key, int64_t value)
{
	out_text(out, " %s=%lld", key, (long long)value);
	if (out->json)
		json_write_i64(json_write_key(&out->writer, key), value);
}

static void show_enumerator(struct out *out, const struct btf_type *type, size_t index)
{
	bool wide = btf_is_enum64(type);
	uint64_t value = wide ? btf_enum64_value(btf_enum64(type) + index) :
				(uint32_t)btf_enum(type)[index].val;

	if (btf_kflag(type))
		show_signed(out, "val", wide ? (int64_t)value : (int32_t)value);
	else
		show_number(out, "val", value);
	out_text(out, "%s", !wide ? "" : btf_kflag(type) ? "LL" : "ULL");
}

static void show_part(struct out *out, const struct btf *btf, const struct btf_type *type, size_t i)
{
	if (btf_is_datasec(type)) {
		const struct btf_var_secinfo *secinfo = btf_var_secinfos(type) + i;
		const struct btf_type *variable = btf__type_by_id(btf, secinfo->type);

		out_u64(out, "type_id", "\n\ttype_id=%llu", secinfo->type);
		show_number(out, "offset", secinfo->offset);
		show_number(out, "size", secinfo->size);
		out_text(out, " (%s", kind_of(variable));
		out_string(out, NULL, " '%s')", name_at(btf, variable->name_off));
		return;
	}
	out_string(out, "name", "\n\t'%s'",
		   name_at(btf, btf_is_composite(type)	? btf_members(type)[i].name_off :
				btf_is_func_proto(type) ? btf_params(type)[i].name_off :
				btf_is_enum(type)	? btf_enum(type)[i].name_off :
							  btf_enum64(type)[i].name_off));
	if (btf_is_any_enum(type)) {
		show_enumerator(out, type, i);
	} else if (btf_is_func_proto(type)) {
		show_number(out, "type_id", btf_params(type)[i].type);
	} else {
		show_number(out, "type_id", btf_members(type)[i].type);
		show_number(out, "bits_offset", btf_member_bit_offset(type, i));
		if (btf_member_bitfield_size(type, i))
			show_number(out, "bitfield_size", btf_member_bitfield_size(type, i));
	}
}

static void show_parts(struct out *out, const struct btf *btf, const struct btf_type *type)
{
	if (btf_is_any_enum(type))
		out_string(out, "encoding", " encoding=%s",
			   btf_kflag(type) ? "SIGNED" : "UNSIGNED");
	show_number(out, btf_is_func_proto(type) ? "ret_type_id" : "size", type->size);
	show_number(out, "vlen", btf_vlen(type));
	out_array(out, btf_is_composite(type) ? "members" :
		       btf_is_any_enum(type)  ? "values" :
		       btf_is_datasec(type)   ? "vars" :
						"params");
	for (size_t i = 0; i < btf_vlen(type); i++) {
		out_object(out, NULL);
		show_part(out, btf, type, i);
		out_end(out);
	}
	out_end(out);
}

static void show_int(struct out *out, const struct btf_type *type)
{
	static const char *const encodings[16] = {
		"(none)", [BTF_INT_SIGNED] = "SIGNED", [BTF_INT_CHAR] = "CHAR",
		[BTF_INT_BOOL] = "BOOL"
	};

	show_number(out, "size", type->size);
	show_number(out, "bits_offset", btf_int_offset(type));
	show_number(out, "nr_bits", btf_int_bits(type));
	out_string(out, "encoding", " encoding=%s", encodings[btf_int_encoding(type)] ?: "UNKN");
}

static void show_type(struct out *out, const struct btf *btf, uint32_t id)
{
	const struct btf_type *type = btf__type_by_id(btf, id);

	out_object(out, NULL);
	out_u64(out, "id", "[%llu]", id);
	out_string(out, "kind", " %s", kind_of(type));
	out_string(out, "name", " '%s'", name_at(btf, type->name_off));
	if (btf_is_int(type)) {
		show_int(out, type);
	} else if (btf_is_array(type)) {
		show_number(out, "type_id", btf_array(type)->type);
		show_number(out, "index_type_id", btf_array(type)->index_type);
		show_number(out, "nr_elems", btf_array(type)->nelems);
	} else if (btf_is_composite(type) || btf_is_any_enum(type) || btf_is_func_proto(type) ||
		   btf_is_datasec(type)) {
		show_parts(out, btf, type);
	} else if (btf_is_fwd(type)) {
		out_string(out, "fwd_kind", " fwd_kind=%s", btf_kflag(type) ? "union" : "struct");
	} else if (id) {
		show_number(out, btf_is_float(type) ? "size" : "type_id", type->type);
	}
	if (btf_is_func(type))
		out_string(out, "linkage", " linkage=%s", linkage_name(btf_vlen(type)));
	else if (btf_is_var(type))
		out_string(out, "linkage", ", linkage=%s", linkage_name(btf_var(type)->linkage));
	else if (btf_is_decl_tag(type))
		show_signed(out, "component_idx", btf_decl_tag(type)->component_idx);
	out_text(out, "\n");
	out_end(out);
}

void out_btf_raw(struct out *out, const struct btf *btf, const struct ids *roots)
{
	const struct btf *base = btf__base_btf(btf);

	out_object(out, NULL);
	out_array(out, "types");
	vec_each(id, roots)
		show_type(out, btf, *id);
	for (uint32_t id = base ? btf__type_cnt(base) : 1; !roots->len && id < btf__type_cnt(btf);
	     id++)
		show_type(out, btf, id);
	out_end(out);
	out_end(out);
}

__attribute__((format(printf, 2, 0))) static void put_c(void *file, const char *format,
							va_list args)
{
	auto_free char *text = NULL;

	if (vasprintf(&text, format, args) < 0)
		text = must(NULL);
	text_put_safely(file, text, "\n\t");
}

int out_btf_c(struct out *out, const struct btf *btf, const struct ids *roots, struct error *err)
{
	cleanup(btf_dump__freep) struct btf_dump *dump =
		btf_dump__new(btf, put_c, out->writer.file, NULL);
	int ret = dump ? 0 : -errno;

	out_text(
		out,
		"#ifndef __VMLINUX_H__\n#define __VMLINUX_H__\n\n#ifndef BPF_NO_PRESERVE_ACCESS_INDEX\n"
		"#pragma clang attribute push (__attribute__((preserve_access_index)), apply_to = record)\n#endif\n\n");
	vec_each(id, roots)
		ret = ret ?: btf_dump__dump_type(dump, *id);
	for (uint32_t id = 1; !ret && !roots->len && id < btf__type_cnt(btf); id++)
		ret = btf_dump__dump_type(dump, id);
	if (ret)
		return fail_sys(err, ret, "libbpf cannot write these types as C");
	out_text(
		out,
		"#ifndef BPF_NO_PRESERVE_ACCESS_INDEX\n#pragma clang attribute pop\n#endif\n\n#endif /* __VMLINUX_H__ */\n");
	return 0;
}
