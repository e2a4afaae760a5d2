#include "kernel/calls.h"

#include <fnmatch.h>

#include "base/text.h"
#include "kernel/btf.h"
#include "kernel/symbol_table.h"

/* The immediate of a helper or kfunc call is the callee's offset from this function. */
#define CALL_BASE "__bpf_call_base"

static const char *const sleeping[] = { "bpf_copy_from_user*",	   "bpf_ima_*_hash",
					"bpf_*_sleepable",	   "bpf_*_xattr",
					"bpf_lookup_user_key",	   "bpf_verify_pkcs7_signature",
					"bpf_arena_*_pages",	   "bpf_crypto_ctx_create",
					"bpf_get_fsverity_digest", "bpf_dynptr_from_file*",
					"scx_bpf_create_dsq",	   NULL };

static const char *const deferring[] = { "bpf_timer_set_callback", "bpf_wq_set_callback*",
					 "bpf_task_work_schedule*", NULL };

struct insns {
	struct bpf_insn *at;
	size_t len, cap;
};

/* Leaves INSNS empty if the kernel hides them. */
static int read_insns(struct insns *insns, const struct prog *prog, struct error *err)
{
	size_t count = prog->info.xlated_prog_len / sizeof(struct bpf_insn);
	struct bpf_prog_info info = { .xlated_prog_len = prog->info.xlated_prog_len,
				      .xlated_prog_insns = (uintptr_t)vec_add_many(insns, count) };
	uint32_t size = sizeof(info);
	int ret = bpf_obj_get_info_by_fd(prog->fd, &info, &size);

	if (!info.xlated_prog_insns)
		insns->len = 0;
	return ret ? fail_bpf(err, ret, "cannot read the code of %s", prog->name) : 0;
}

static bool is_call(const struct bpf_insn *insn, unsigned int kind)
{
	return insn->code == (BPF_JMP | BPF_CALL) && insn->src_reg == kind;
}

static bool loads_function(const struct bpf_insn *insn)
{
	return insn->code == (BPF_LD | BPF_IMM | BPF_DW) && insn->src_reg == BPF_PSEUDO_FUNC;
}

struct walk {
	const struct insns *insns;
	const struct funcs *funcs;
	const struct symbols *symbols;
	uint64_t call_base;
	bool *visited; /* for each function */
};

/*
 * Returns 1 if it can throw, and -ENOENT for a call that has no name. Compiled code names a
 * function by its index: in the immediate of a call, or in the second half of a load of its
 * address.
 */
static int reaches_throw(const struct walk *walk, size_t func)
{
	const struct funcs *funcs = walk->funcs;
	size_t end;
	int ret = 0;

	if (func >= funcs->len)
		return -ENOENT;
	if (walk->visited[func])
		return 0;
	walk->visited[func] = true;
	end = func + 1 < funcs->len ? funcs->at[func + 1].first_insn : walk->insns->len;
	for (size_t i = funcs->at[func].first_insn; !ret && i < end; i++) {
		const struct bpf_insn *insn = &walk->insns->at[i];

		if (is_call(insn, BPF_PSEUDO_CALL) || loads_function(insn)) {
			ret = reaches_throw(walk, (uint32_t)insn[loads_function(insn)].imm);
		} else if (is_call(insn, BPF_PSEUDO_KFUNC_CALL)) {
			const char *name = symbols_at(walk->symbols, walk->call_base + insn->imm);

			ret = name && insn->imm ? streq(name, "bpf_throw") : -ENOENT;
		}
	}
	return ret;
}

static bool calls_a_kfunc(const struct insns *insns)
{
	vec_each(insn, insns)
		if (is_call(insn, BPF_PSEUDO_KFUNC_CALL))
			return true;
	return false;
}

int func_can_throw(const struct prog *prog, uint32_t first_insn, struct error *err)
{
	cleanup(symbols_done) struct symbols symbols = {};
	cleanup(funcs_done) struct funcs funcs = {};
	auto_vec struct insns insns = {};
	auto_free bool *visited = NULL;
	int ret = read_insns(&insns, prog, err) ?: prog_funcs(prog, &funcs, err);
	size_t func = 0;

	if (ret || !insns.len)
		return ret ?: fail_hidden_addresses(err);
	if (!calls_a_kfunc(&insns))
		return 0;
	ret = symbols_read(&symbols, err);
	if (ret || !symbols_address(&symbols, "bpf_throw"))
		return ret;
	while (func < funcs.len && funcs.at[func].first_insn != first_insn)
		func++;
	visited = xcalloc(funcs.len, sizeof(*visited));
	ret = reaches_throw(&(struct walk){ .insns = &insns,
					    .funcs = &funcs,
					    .symbols = &symbols,
					    .call_base = symbols_address(&symbols, CALL_BASE),
					    .visited = visited },
			    func);
	return ret < 0 ? fail(err, ret, "it calls a function whose name cannot be found") : ret;
}

static bool matches(const char *name, const char *const *patterns)
{
	for (; *patterns; patterns++)
		if (!fnmatch(*patterns, name, 0))
			return true;
	return false;
}

static bool is_of_interest(const char *name)
{
	return strstr(name, "bpf_") &&
	       (streq(name, CALL_BASE) || matches(name, sleeping) || matches(name, deferring));
}

/*
 * Returns the symbols of the sleeping and callback-setting functions, which are read only once.
 * Returns NULL if the kernel hides their addresses.
 */
static const struct symbols *known_functions(void)
{
	static struct symbols symbols = { .keep = is_of_interest };
	static bool tried;

	if (!tried)
		(void)symbols_read(&symbols, &(struct error){});
	tried = true;
	return symbols.all.len ? &symbols : NULL;
}

static bool type_can_sleep(uint32_t type)
{
	return type == BPF_PROG_TYPE_TRACING || type == BPF_PROG_TYPE_LSM ||
	       type == BPF_PROG_TYPE_KPROBE || type == BPF_PROG_TYPE_STRUCT_OPS ||
	       type == BPF_PROG_TYPE_TRACEPOINT || type == BPF_PROG_TYPE_RAW_TRACEPOINT;
}

/* True also if the BTF cannot be read. */
static bool has_timer_types(const struct prog *prog)
{
	auto_btf struct btf *btf = btf_by_id(prog->info.btf_id);

	return !btf || btf__find_by_name(btf, "bpf_timer") > 0 ||
	       btf__find_by_name(btf, "bpf_wq") > 0 || btf__find_by_name(btf, "bpf_task_work") > 0;
}

int prog_calls_read(struct prog_calls *calls, const struct prog *prog, struct error *err)
{
	bool can_sleep = type_can_sleep(prog->info.type), has_callbacks = false;
	auto_vec struct insns insns = {};
	const struct symbols *known;
	uint64_t call_base;
	int ret;

	*calls = (struct prog_calls){ .sleeps = prog->info.type == BPF_PROG_TYPE_SYSCALL };
	if (!can_sleep && prog->info.nr_func_info < 2)
		return 0;
	ret = read_insns(&insns, prog, err);
	vec_each(insn, &insns)
		has_callbacks |= loads_function(insn);
	if (ret || (!can_sleep && insns.len && !has_callbacks))
		return ret;
	known = insns.len ? known_functions() : NULL;
	if (!known) {
		calls->sleeps |= can_sleep;
		calls->sets_callbacks = (has_callbacks || !insns.len) && has_timer_types(prog);
		return 0;
	}
	call_base = symbols_address(known, CALL_BASE);
	vec_each(insn, &insns) {
		bool calls_kernel = is_call(insn, 0) || is_call(insn, BPF_PSEUDO_KFUNC_CALL);
		const char *name = calls_kernel ? symbols_at(known, call_base + insn->imm) : NULL;

		calls->sleeps |= name && can_sleep && matches(name, sleeping);
		calls->sets_callbacks |= name && matches(name, deferring);
	}
	return 0;
}
