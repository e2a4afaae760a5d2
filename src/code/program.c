#include "code/program.h"

int program_code_read(struct program_code *code, const struct prog *prog,
		      const struct symbols *symbols, struct error *err)
{
	uint32_t n_insns = prog->info.xlated_prog_len / sizeof(struct bpf_insn);
	struct bpf_prog_info info = {
		.xlated_prog_len = prog->info.xlated_prog_len,
		.xlated_prog_insns = (uintptr_t)vec_add_many(&code->insns, n_insns + 1),
		.nr_line_info = prog->info.nr_line_info,
		.line_info = (uintptr_t)vec_add_many(&code->lines, prog->info.nr_line_info),
		.line_info_rec_size = sizeof(struct bpf_line_info),
	};
	uint32_t size = sizeof(info);
	int ret = bpf_obj_get_info_by_fd(prog->fd, &info, &size);

	if (ret)
		return fail_bpf(err, ret, "cannot read the code of %s", prog->name);
	if (!n_insns || !info.xlated_prog_insns)
		return within(err, fail_hidden_addresses(err),
			      "the kernel hides the instructions of %s", prog->name);
	code->insns.len = n_insns;
	code->symbols = symbols;
	code->call_base = symbols_address(symbols, "__bpf_call_base");
	code->btf = btf_by_id(prog->info.btf_id);
	if (!code->btf)
		code->lines.len = 0;
	ret = prog_funcs(prog, &code->funcs, err);
	if (ret)
		return ret;
	/* The instructions can be shown without the machine code, whose addresses may be hidden. */
	ret = image_read(&code->image, prog, err);
	return ret == -EPERM ? 0 : ret;
}

void program_code_done(struct program_code *code)
{
	vec_done(&code->insns);
	vec_done(&code->lines);
	funcs_done(&code->funcs);
	btf__free(take_ptr(code->btf));
	image_done(&code->image);
}

char *program_code_symbol(const struct program_code *code, uint64_t address)
{
	const char *name = symbols_at(code->symbols, address);

	return name ? xasprintf("%s", name) : xasprintf("0x%llx", (unsigned long long)address);
}

char *program_code_callee(const struct program_code *code, const struct bpf_insn *insn)
{
	if (insn->code != (BPF_JMP | BPF_CALL))
		return NULL;
	if (insn->src_reg != BPF_PSEUDO_CALL)
		return program_code_symbol(code, code->call_base + insn->imm);
	if ((size_t)insn->imm >= code->image.funcs.len)
		return NULL;
	return program_code_symbol(code, code->image.funcs.at[insn->imm].address);
}
