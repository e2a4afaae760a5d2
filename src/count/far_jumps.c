#include "count/far_jumps.h"

#include "base/search.h"
#include "code/insn.h"

/* These leave room for the hops themselves, and for what the verifier inserts later. */
#define HOP_INTERVAL 8000
#define FAR 16000

/* The hops that go in front of one instruction. */
struct hop_group {
	VEC(uint64_t) targets; /* sorted */
	size_t first;	       /* the new index of the first hop */
};

static bool has_short_distance(const struct bpf_insn *insn)
{
	bool conditional;
	long distance;

	return insn_jumps(insn, &distance, &conditional) && insn->code != (BPF_JMP32 | BPF_JA);
}

/* Group N goes in front of this index. It must not split a 64-bit load. */
static size_t group_index(const struct draft *draft, size_t group)
{
	size_t index = group * HOP_INTERVAL;

	return index - !draft->at[index].insn.code;
}

/*
 * The group in which code near index FROM finds its next hop to TARGET, or 0 if it is close enough
 * to jump there. Such a group lies well between the two, and so is inside their function.
 */
static size_t next_group(size_t from, size_t target)
{
	if (target > from + FAR)
		return (from + 1) / HOP_INTERVAL + 1;
	return target + FAR < from ? (from - 2) / HOP_INTERVAL : 0;
}

static void plan_hops(struct hop_group *groups, const struct draft *draft)
{
	vec_each(each, draft) {
		size_t from = each - draft->at;

		for (size_t group;
		     has_short_distance(&each->insn) && (group = next_group(from, each->target));
		     from = group * HOP_INTERVAL)
			*vec_add(&groups[group].targets) = each->target;
	}
}

static void add_jump(struct draft *draft, size_t origin, size_t target)
{
	*vec_add(draft) = (struct draft_insn){ .insn = { .code = BPF_JMP | BPF_JA },
					       .target = target,
					       .origin = origin };
}

/* Copies OLD with its hops into DRAFT. MOVED gets the new index of each old one. */
static void insert_hops(struct draft *draft, const struct draft *old, struct hop_group *groups,
			size_t *moved)
{
	size_t number = 1;

	for (size_t at = 0; at < old->len; at++) {
		if (number * HOP_INTERVAL < old->len && at == group_index(old, number)) {
			struct hop_group *group = &groups[number];

			vec_sort_unique(&group->targets, by_first_u64);
			/* The verifier refuses an instruction that cannot be reached. */
			if (group->targets.len && insn_falls_through(&old->at[at - 1].insn))
				add_jump(draft, at, at);
			group->first = draft->len;
			vec_each(target, &group->targets)
				add_jump(draft, number * HOP_INTERVAL, *target);
			number++;
		}
		moved[at] = draft->len;
		*vec_add(draft) = old->at[at];
		draft->at[moved[at]].origin = at;
	}
}

static int set_distance(struct draft *draft, size_t at, const struct hop_group *groups,
			const size_t *moved, struct error *err)
{
	struct draft_insn *each = &draft->at[at];
	bool is_short = has_short_distance(&each->insn);
	size_t number = is_short ? next_group(each->origin, each->target) : 0;
	const struct hop_group *group = &groups[number];
	size_t target = number ? group->first + vec_count_up_to(&group->targets, each->target) - 1 :
				 moved[each->target];
	long distance = (long)target - (long)at - 1;

	if (!is_short)
		each->insn.imm = (int32_t)distance;
	else if (distance == (int16_t)distance)
		each->insn.off = (int16_t)distance;
	else
		return fail(err, -ERANGE, "it has too many long jumps to make room for counters");
	return 0;
}

int draft_resolve(struct draft *draft, size_t *positions, size_t count, struct error *err)
{
	auto_vec struct draft old = *draft;
	size_t n_groups = old.len / HOP_INTERVAL + 1;
	auto_free struct hop_group *groups = xcalloc(n_groups, sizeof(*groups));
	auto_free size_t *moved = xcalloc(old.len, sizeof(*moved));
	int ret = 0;

	*draft = (struct draft){};
	plan_hops(groups, &old);
	insert_hops(draft, &old, groups, moved);
	for (size_t at = 0; !ret && at < draft->len; at++)
		if (draft->at[at].target != NO_TARGET)
			ret = set_distance(draft, at, groups, moved, err);
	for (size_t i = 0; i < count; i++)
		positions[i] = moved[positions[i]];
	for (size_t i = 0; i < n_groups; i++)
		vec_done(&groups[i].targets);
	return ret;
}
