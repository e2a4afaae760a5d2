#include "impact/shares.h"

struct causes {
	struct prog_share **at;
	size_t len, cap;
};

static bool is_cause(const struct prog_share *share, enum hook_kind kind, const char *tracepoint)
{
	vec_each_with(attachment, &share->attachments->all, share->id)
		if (hook_is_caused_by(kind, tracepoint, share->type, attachment->text))
			return true;
	return false;
}

static void find_causes(struct causes *causes, struct prog_shares *shares, enum hook_kind kind,
			const char *tracepoint)
{
	vec_each(share, shares)
		if (is_cause(share, kind, tracepoint))
			*vec_add(causes) = share;
}

/* Each owner gets the same part, however many programs it has. */
static double part_by_owner(const struct causes *causes, const struct prog_share *share)
{
	size_t siblings = 0;

	vec_each(other, causes)
		siblings += streq_or_null((*other)->whose->owner, share->whose->owner);
	return 1 / (double)(siblings ?: 1);
}

void shares_add_hook(struct prog_shares *shares, enum hook_kind kind, const char *tracepoint,
		     bool only_bpf, double time)
{
	auto_vec struct causes causes = {};
	double runs = 0, parts = 0;
	bool by_runs;

	find_causes(&causes, shares, kind, tracepoint);
	/* A function may be named after a class of tracepoints, and not after one of them. */
	if (!causes.len && only_bpf)
		find_causes(&causes, shares, kind, NULL);
	vec_each(cause, &causes) {
		runs += (*cause)->runs_per_sec;
		parts += part_by_owner(&causes, *cause);
	}
	/* These two are paid on every system call, also on those that run no program. */
	by_runs = runs > 0 && kind != HOOK_SYSCALL_PATH &&
		  (kind != HOOK_SYSCALL_TRACEPOINT || only_bpf);
	vec_each(cause, &causes)
		(*cause)->time[kind] += time * (by_runs ? (*cause)->runs_per_sec / runs :
							  part_by_owner(&causes, *cause) / parts);
}
