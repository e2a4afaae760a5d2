#include "verify/stack.h"

#include <sys/param.h>

struct chains {
	const struct linked_code *code;
	const uint32_t *depths;
	struct callees *callees;
	const struct load_request *request;
	int64_t *deepest; /* from each function down; -1 until it is known */
};

/* A callback's address is loaded shortly before the call that takes it. */
static bool runs_later(const struct chains *chains, size_t at)
{
	const struct linked_code *code = chains->code;
	auto_free char *name = NULL;

	while (at < code->insns.len && !insn_is_call(&code->insns.at[at]))
		at++;
	if (at == code->insns.len || code->insns.at[at].src_reg == BPF_PSEUDO_CALL)
		return false;
	name = callee_name(chains->callees, chains->request, &code->insns.at[at]);
	return strstr(name, "set_callback") || strstr(name, "task_work_schedule");
}

static int64_t deepest_from(struct chains *chains, size_t func)
{
	const struct linked_code *code = chains->code;
	int64_t below = 0;
	size_t target;

	if (chains->deepest[func] >= 0)
		return chains->deepest[func];
	chains->deepest[func] = 0; /* so that a cycle ends */
	for (size_t at = code->funcs.at[func].first; at < linked_func_end(code, func); at++) {
		if (linked_refers_to_func(code, at, &target) && !runs_later(chains, at)) {
			int64_t depth = deepest_from(chains, linked_func_at(code, target));

			below = MAX(below, depth);
		}
	}
	return chains->deepest[func] = chains->depths[func] + below;
}

uint32_t stack_of_deepest_chain(const struct linked_code *code, const uint32_t *depths,
				struct callees *callees, const struct load_request *request)
{
	auto_free int64_t *deepest = xcalloc(code->funcs.len, sizeof(*deepest));
	struct chains chains = { .code = code,
				 .depths = depths,
				 .callees = callees,
				 .request = request,
				 .deepest = deepest };
	int64_t most = 0;

	memset(deepest, -1, code->funcs.len * sizeof(*deepest));
	for (size_t func = 0; func < code->funcs.len; func++) {
		int64_t depth = deepest_from(&chains, func);

		most = MAX(most, depth);
	}
	return most;
}
