#include "count/registers.h"

#include "code/insn.h"
#include "object/callees.h"

#define BIT(reg) (1U << (reg))
#define ARGUMENTS(count) (BIT((count) + 1) - 2) /* r1 and up */

/*
 * The helpers that take a map, and the common ones that take few arguments. Any other call is
 * assumed to read all five argument registers.
 */
static const struct helper {
	int id;
	uint8_t arguments;
	uint8_t map; /* the register that holds its map, or 0 */
} helpers[] = {
	{ BPF_FUNC_map_lookup_elem, 2, 1 },
	{ BPF_FUNC_map_update_elem, 4, 1 },
	{ BPF_FUNC_map_delete_elem, 2, 1 },
	{ BPF_FUNC_map_push_elem, 3, 1 },
	{ BPF_FUNC_map_pop_elem, 2, 1 },
	{ BPF_FUNC_map_peek_elem, 2, 1 },
	{ BPF_FUNC_map_lookup_percpu_elem, 3, 1 },
	{ BPF_FUNC_for_each_map_elem, 4, 1 },
	{ BPF_FUNC_tail_call, 3, 2 },
	{ BPF_FUNC_perf_event_read, 2, 1 },
	{ BPF_FUNC_perf_event_read_value, 4, 1 },
	{ BPF_FUNC_perf_event_output, 5, 2 },
	{ BPF_FUNC_skb_output, 5, 2 },
	{ BPF_FUNC_xdp_output, 5, 2 },
	{ BPF_FUNC_get_stackid, 3, 2 },
	{ BPF_FUNC_redirect_map, 3, 1 },
	{ BPF_FUNC_sk_redirect_map, 4, 2 },
	{ BPF_FUNC_sk_redirect_hash, 4, 2 },
	{ BPF_FUNC_msg_redirect_map, 4, 2 },
	{ BPF_FUNC_msg_redirect_hash, 4, 2 },
	{ BPF_FUNC_sock_map_update, 4, 2 },
	{ BPF_FUNC_sock_hash_update, 4, 2 },
	{ BPF_FUNC_sk_select_reuseport, 4, 2 },
	{ BPF_FUNC_current_task_under_cgroup, 2, 1 },
	{ BPF_FUNC_skb_under_cgroup, 3, 2 },
	{ BPF_FUNC_get_local_storage, 2, 1 },
	{ BPF_FUNC_sk_storage_get, 4, 1 },
	{ BPF_FUNC_sk_storage_delete, 2, 1 },
	{ BPF_FUNC_inode_storage_get, 4, 1 },
	{ BPF_FUNC_inode_storage_delete, 2, 1 },
	{ BPF_FUNC_task_storage_get, 4, 1 },
	{ BPF_FUNC_task_storage_delete, 2, 1 },
	{ BPF_FUNC_ringbuf_output, 4, 1 },
	{ BPF_FUNC_ringbuf_reserve, 3, 1 },
	{ BPF_FUNC_ringbuf_reserve_dynptr, 4, 1 },
	{ BPF_FUNC_ringbuf_query, 2, 1 },
	{ BPF_FUNC_user_ringbuf_drain, 4, 1 },
	{ BPF_FUNC_timer_init, 3, 2 },
	{ BPF_FUNC_ringbuf_submit, 2 },
	{ BPF_FUNC_ringbuf_discard, 2 },
	{ BPF_FUNC_ktime_get_ns, 0 },
	{ BPF_FUNC_get_prandom_u32, 0 },
	{ BPF_FUNC_get_smp_processor_id, 0 },
	{ BPF_FUNC_get_current_pid_tgid, 0 },
	{ BPF_FUNC_get_current_uid_gid, 0 },
	{ BPF_FUNC_get_current_task, 0 },
	{ BPF_FUNC_get_current_comm, 2 },
	{ BPF_FUNC_probe_read, 3 },
	{ BPF_FUNC_probe_read_kernel, 3 },
	{ BPF_FUNC_probe_read_user, 3 },
	{ BPF_FUNC_spin_lock, 1 },
	{ BPF_FUNC_spin_unlock, 1 },
	{ BPF_FUNC_xdp_adjust_head, 2 },
	{ BPF_FUNC_redirect, 2 },
};

static struct helper helper_of(const struct bpf_insn *insn)
{
	for (size_t i = 0; i < ARRAY_SIZE(helpers); i++)
		if (insn_calls_helper(insn, helpers[i].id))
			return helpers[i];
	return (struct helper){ .arguments = 5 };
}

int registers_map_of_call(const struct registers *registers, const struct bpf_insn *insn)
{
	uint8_t reg = helper_of(insn).map;

	return reg && registers->reached ? registers->maps[reg] : NO_MAP;
}

/* READS may name too many registers. WRITES and UNSETS are exact. */
struct effect {
	unsigned int reads, writes;
	unsigned int unsets; /* left with no value, as a call leaves its arguments */
};

static struct effect effect_of_atomic(const struct bpf_insn *insn)
{
	struct effect effect = { .reads = BIT(insn->dst_reg) | BIT(insn->src_reg) };

	if (insn->imm == BPF_CMPXCHG) {
		effect.reads |= BIT(0);
		effect.writes = BIT(0);
	} else if (insn->imm == LOAD_ACQUIRE) {
		effect.writes = BIT(insn->dst_reg);
	} else if (insn->imm & BPF_FETCH) {
		effect.writes = BIT(insn->src_reg);
	}
	return effect;
}

static struct effect effect_of(const struct bpf_insn *insn)
{
	unsigned int dst = BIT(insn->dst_reg), src = BIT(insn->src_reg), op = BPF_OP(insn->code);
	unsigned int operand = BPF_SRC(insn->code) == BPF_X ? src : 0;
	struct effect call = { .writes = BIT(0), .unsets = ARGUMENTS(5) };

	switch (BPF_CLASS(insn->code)) {
	case BPF_ALU:
	case BPF_ALU64:
		/* In a byte swap, the source bit is the byte order. */
		return (struct effect){ .reads = (op == BPF_MOV ? 0 : dst) |
						 (op == BPF_END ? 0 : operand),
					.writes = dst };
	case BPF_LD:
		call.reads = BIT(6) | (BPF_MODE(insn->code) == BPF_IND ? src : 0);
		return insn_is_packet_load(insn) ? call : (struct effect){ .writes = dst };
	case BPF_LDX:
		return (struct effect){ .reads = src, .writes = dst };
	case BPF_ST:
		return (struct effect){ .reads = dst };
	case BPF_STX:
		return BPF_MODE(insn->code) == BPF_ATOMIC ? effect_of_atomic(insn) :
							    (struct effect){ .reads = dst | src };
	default:
		break;
	}
	if (op == BPF_CALL) {
		call.reads = ARGUMENTS(helper_of(insn).arguments);
		return call;
	}
	return (struct effect){ .reads = op == BPF_EXIT ? BIT(0) :
					 op == BPF_JA	? 0 :
							  dst | operand };
}

/* Fills NEXT with the positions that can follow AT in its function, and returns how many. */
static size_t successors(const struct linked_code *code, size_t at, size_t next[2])
{
	const struct bpf_insn *insn = &code->insns.at[at];
	size_t count = 0;
	bool conditional;
	long distance;

	if (insn_falls_through(insn) && at + insn_slots(insn) < code->insns.len)
		next[count++] = at + insn_slots(insn);
	if (insn_jumps(insn, &distance, &conditional))
		next[count++] = at + 1 + distance;
	return count;
}

static struct registers after(const struct registers *before, const struct bpf_insn *insn)
{
	struct effect effect = effect_of(insn);
	struct registers state = *before;

	state.maybe_set = (state.maybe_set & ~effect.unsets) | effect.writes;
	state.surely_set = (state.surely_set & ~effect.unsets) | effect.writes;
	for (size_t reg = 0; reg < N_REGISTERS; reg++)
		if ((effect.writes | effect.unsets) & BIT(reg))
			state.maps[reg] = NO_MAP;
	if (insn->dst_reg >= N_REGISTERS)
		return state;
	if (insn_slots(insn) == 2 && insn->src_reg == BPF_PSEUDO_MAP_FD)
		state.maps[insn->dst_reg] = insn->imm;
	if (insn->code == (BPF_ALU64 | BPF_MOV | BPF_X) && insn->src_reg < N_REGISTERS)
		state.maps[insn->dst_reg] = before->maps[insn->src_reg];
	return state;
}

/* Adds one more path to an instruction. Returns true if that changes what is known there. */
static bool merge(struct registers *into, const struct registers *path)
{
	bool changed = !into->reached || (path->maybe_set & ~into->maybe_set) ||
		       (into->surely_set & ~path->surely_set);

	if (!into->reached)
		*into = *path;
	into->maybe_set |= path->maybe_set;
	into->surely_set &= path->surely_set;
	for (size_t reg = 0; reg < N_REGISTERS; reg++) {
		if (into->maps[reg] != path->maps[reg] && into->maps[reg] != NO_MAP) {
			into->maps[reg] = NO_MAP;
			changed = true;
		}
	}
	return changed;
}

static void find_values(struct registers *states, const struct linked_code *code)
{
	bool changed = true;

	vec_each(func, &code->funcs) {
		struct registers *entry = &states[func->first];

		*entry = (struct registers){ .reached = true,
					     .maybe_set = ARGUMENTS(func->first ? 5 : 1),
					     .surely_set = ARGUMENTS(func->first ? 0 : 1) };
		for (size_t reg = 0; reg < N_REGISTERS; reg++)
			entry->maps[reg] = NO_MAP;
	}
	while (changed) {
		changed = false;
		for (size_t at = 0, next[2]; at < code->insns.len; at++) {
			struct registers state = after(&states[at], &code->insns.at[at]);

			for (size_t i = state.reached ? successors(code, at, next) : 0; i--;)
				changed |= merge(&states[next[i]], &state) && next[i] <= at;
		}
	}
}

static void find_live(struct registers *states, const struct linked_code *code)
{
	bool changed = true;

	while (changed) {
		changed = false;
		for (size_t at = code->insns.len, next[2]; at--;) {
			struct effect effect = effect_of(&code->insns.at[at]);
			unsigned int live = 0;

			if (!states[at].reached)
				continue;
			for (size_t i = successors(code, at, next); i--;)
				live |= states[next[i]].live;
			live = (live & ~(effect.writes | effect.unsets)) | effect.reads;
			changed |= live != states[at].live;
			states[at].live = live;
		}
	}
}

struct registers *registers_analyse(const struct linked_code *code)
{
	struct registers *states = xcalloc(code->insns.len, sizeof(*states));

	find_values(states, code);
	find_live(states, code);
	return states;
}
