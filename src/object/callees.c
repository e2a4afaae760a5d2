#include "object/callees.h"

#include "base/text.h"
#include "kernel/btf_object.h"
#include "kernel/helper_name.h"

/* A kfunc's offset is 0 for the kernel itself, and otherwise says where its module's BTF is. */
static struct btf *module_btf(const struct callees *callees, const struct load_request *request,
			      const struct bpf_insn *insn)
{
	const int *fds = request_pointer(request->attr.fd_array);
	struct btf_details details;

	if (!fds || btf_read_details(fds[insn->off], &details))
		return NULL;
	return btf__load_from_kernel_by_id_split(details.info.id, callees->kernel);
}

char *callee_name(struct callees *callees, const struct load_request *request,
		  const struct bpf_insn *insn)
{
	auto_btf struct btf *module = NULL;
	const struct btf *btf;

	if (!insn_calls_kfunc(insn))
		return helper_name(insn->imm) ? xasprintf("%s", helper_name(insn->imm)) :
						xasprintf("helper #%d", insn->imm);
	btf = callees->kernel = callees->kernel ?: btf__load_vmlinux_btf();
	if (btf && insn->off)
		btf = module = module_btf(callees, request, insn);
	return btf && btf__type_by_id(btf, insn->imm) ?
		       xasprintf("%s", btf_name_of(btf, insn->imm)) :
		       xasprintf("kfunc #%d", insn->imm);
}

void callees_done(struct callees *callees)
{
	btf__free(take_ptr(callees->kernel));
}
