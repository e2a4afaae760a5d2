#include "code/prototype.h"

#include "base/alloc.h"
#include "base/text.h"
#include "kernel/btf.h"

#define TEXT_SIZE 1024
#define PUT(...) text_append(text, TEXT_SIZE, __VA_ARGS__)

static void put_type(const struct btf *btf, __u32 id, char *text);

static void put_function(const struct btf *btf, const struct btf_type *proto, const char *name,
			 char *text)
{
	put_type(btf, proto->type, text);
	PUT("%s(", name);
	for (size_t i = 0; i < btf_vlen(proto); i++) {
		const struct btf_param *param = btf_params(proto) + i;

		PUT("%s%s", i ? ", " : "", param->type ? "" : "...");
		if (!param->type)
			continue;
		put_type(btf, param->type, text);
		if (param->name_off)
			PUT("%s", btf__name_by_offset(btf, param->name_off));
		else if (ends_with(text, " "))
			text[strlen(text) - 1] = '\0';
	}
	PUT(")");
}

static void put_type(const struct btf *btf, __u32 id, char *text)
{
	static const char *const words[NR_BTF_KINDS] = {
		[BTF_KIND_STRUCT] = "struct ",	   [BTF_KIND_UNION] = "union ",
		[BTF_KIND_ENUM] = "enum ",	   [BTF_KIND_ENUM64] = "enum ",
		[BTF_KIND_FWD] = "struct ",	   [BTF_KIND_CONST] = "const ",
		[BTF_KIND_VOLATILE] = "volatile ", [BTF_KIND_RESTRICT] = "restrict ",
	};
	const struct btf_type *type = btf__type_by_id(btf, id);

	if (strlen(text) == TEXT_SIZE - 1)
		return;
	PUT("%s", btf_is_fwd(type) && btf_kflag(type) ? "union " : words[btf_kind(type)] ?: "");
	if (btf_is_mod(type) || btf_is_ptr(type)) {
		put_type(btf, type->type, text);
		PUT("%s", btf_is_ptr(type) ? "* " : "");
	} else if (btf_is_array(type)) {
		put_type(btf, btf_array(type)->type, text);
		PUT("[%u]", btf_array(type)->nelems);
	} else if (btf_is_func_proto(type)) {
		put_function(btf, type, "", text);
	} else {
		PUT("%s ", id ? btf_name_of(btf, id) : "void");
	}
}

char *prototype_text(const struct btf *btf, __u32 id)
{
	const struct btf_type *type = btf__type_by_id(btf, id);
	char *text = xcalloc(1, TEXT_SIZE);

	put_function(btf, btf_is_func(type) ? btf__type_by_id(btf, type->type) : type,
		     btf_name_of(btf, id), text);
	return text;
}
