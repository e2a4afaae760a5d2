#include "object/linked_code.h"

#include "base/search.h"
#include "kernel/btf.h"

bool linked_refers_to_func(const struct linked_code *code, size_t at, size_t *target)
{
	const struct bpf_insn *insn = &code->insns.at[at];

	*target = at + 1 + insn->imm;
	return *target < code->insns.len &&
	       ((insn->code == (BPF_JMP | BPF_CALL) && insn->src_reg == BPF_PSEUDO_CALL) ||
		(insn->code == (BPF_LD | BPF_IMM | BPF_DW) && insn->src_reg == BPF_PSEUDO_FUNC));
}

/* An exception callback is only in the BTF, and without BTF a function is only in its calls. */
static void read_funcs(struct linked_code *code, const union bpf_attr *attr, const struct btf *btf)
{
	const char *records = request_pointer(attr->func_info);
	size_t count = btf ? attr->func_info_cnt : 0, target;

	vec_add(&code->funcs);
	for (size_t at = 0; at < code->insns.len; at++)
		if (linked_refers_to_func(code, at, &target))
			vec_add(&code->funcs)->first = target;
	for (size_t i = 0; i < count; i++) {
		const struct bpf_func_info *info =
			(const void *)(records + i * attr->func_info_rec_size);

		if (info->insn_off < code->insns.len)
			vec_add(&code->funcs)->first = info->insn_off;
	}
	vec_sort_unique(&code->funcs, by_first_u64);
	for (size_t i = 0; i < count; i++) {
		const struct bpf_func_info *info =
			(const void *)(records + i * attr->func_info_rec_size);
		struct linked_func *func = &code->funcs.at[linked_func_at(code, info->insn_off)];

		if (!func->name && btf__type_by_id(btf, info->type_id))
			func->name = xasprintf("%s", btf_name_of(btf, info->type_id));
	}
	vec_each(func, &code->funcs)
		if (!func->name)
			func->name = func->first ?
					     xasprintf("subprogram %td", func - code->funcs.at) :
					     xasprintf("%s", code->name);
}

static void read_lines(struct linked_code *code, const union bpf_attr *attr, const struct btf *btf)
{
	const char *records = request_pointer(attr->line_info);

	for (size_t i = 0; btf && i < attr->line_info_cnt; i++) {
		const struct bpf_line_info *info =
			(const void *)(records + i * attr->line_info_rec_size);

		*vec_add(&code->lines) = (struct linked_line){
			.first = info->insn_off,
			.number = BPF_LINE_INFO_LINE_NUM(info->line_col),
			.file = text_trimmed(btf__name_by_offset(btf, info->file_name_off) ?: ""),
			.source = text_trimmed(btf__name_by_offset(btf, info->line_off) ?: "")
		};
	}
}

void linked_code_read(struct linked_code *code, const char *name,
		      const struct load_request *request, const struct btf *btf)
{
	const union bpf_attr *attr = &request->attr;

	linked_code_done(code);
	code->name = xasprintf("%s", name);
	memcpy(vec_add_many(&code->insns, attr->insn_cnt), request_pointer(attr->insns),
	       attr->insn_cnt * sizeof(struct bpf_insn));
	read_funcs(code, attr, btf);
	read_lines(code, attr, btf);
}

void linked_code_done(struct linked_code *code)
{
	vec_each(func, &code->funcs)
		free(func->name);
	vec_each(line, &code->lines) {
		free(line->file);
		free(line->source);
	}
	free(take_ptr(code->name));
	vec_done(&code->insns);
	vec_done(&code->funcs);
	vec_done(&code->lines);
}

size_t linked_func_at(const struct linked_code *code, size_t at)
{
	return vec_count_up_to(&code->funcs, at) - 1;
}

size_t linked_func_end(const struct linked_code *code, size_t func)
{
	return func + 1 < code->funcs.len ? code->funcs.at[func + 1].first : code->insns.len;
}

const struct linked_line *linked_line_at(const struct linked_code *code, size_t at)
{
	size_t count = vec_count_up_to(&code->lines, at);

	return count ? &code->lines.at[count - 1] : NULL;
}
