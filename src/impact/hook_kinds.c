#include "impact/hook_kinds.h"

#include <linux/bpf.h>

#include "base/alloc.h"

/* The first match wins. The names are those of x86-64 and arm64, from Linux 5.10 on. */
static const struct hook_function functions[] = {
	/* Every tracepoint calls these, so their caller tells which one it is. */
	{ .name = "perf_trace_run_bpf_submit", .reach = REACH_ONLY_BPF },
	{ .name = "perf_trace_buf_*", .reach = REACH_CALLEES },
	{ .name = "trace_call_bpf*", .reach = REACH_ONLY_BPF },
	{ .name = "schedule", .reach = REACH_NOT_BPF },
	{ .name = "__schedule", .reach = REACH_NOT_BPF },
	{ .name = "arch_do_signal_or_restart", .reach = REACH_NOT_BPF },
	{ .name = "do_signal", .reach = REACH_NOT_BPF },
	{ .name = "task_work_run", .reach = REACH_NOT_BPF },
	{ .name = "perf_tp_event", .reach = REACH_NOT_BPF },
	{ .name = "ftrace_syscall_*", .reach = REACH_NOT_BPF },
	{ .name = "trace_event_raw_event_*", .reach = REACH_NOT_BPF },
	{ .name = "kprobe_trace_func", .reach = REACH_NOT_BPF },
	{ .name = "kretprobe_trace_func", .reach = REACH_NOT_BPF },
	{ .name = "uprobe_trace_func", .reach = REACH_NOT_BPF },
	/* Only the slow path of a system call uses these, if the entry code is their caller. */
	{ .name = "audit_context", .reach = REACH_ACCESSOR },
	{ .name = "syscall_get_return_value", .reach = REACH_ACCESSOR },
	{ .name = "do_syscall_64", .kind = HOOK_SYSCALL_PATH, .reach = REACH_ITS_ACCESSORS },
	{ .name = "syscall_trace_enter", .kind = HOOK_SYSCALL_PATH, .reach = REACH_SELF },
	{ .name = "syscall_trace_exit", .kind = HOOK_SYSCALL_PATH, .reach = REACH_SELF },
	{ .name = "syscall_exit_work", .kind = HOOK_SYSCALL_PATH, .reach = REACH_SELF },
	{ .name = "audit_syscall_entry", .kind = HOOK_SYSCALL_PATH, .reach = REACH_SELF },
	{ .name = "audit_syscall_exit", .kind = HOOK_SYSCALL_PATH, .reach = REACH_SELF },
	{ .name = "trace_syscall_enter", .kind = HOOK_SYSCALL_PATH, .reach = REACH_CALLEES },
	{ .name = "trace_syscall_exit", .kind = HOOK_SYSCALL_PATH, .reach = REACH_CALLEES },
	{ .name = "trace_sys_enter", .kind = HOOK_SYSCALL_PATH, .reach = REACH_CALLEES },
	{ .name = "trace_sys_exit", .kind = HOOK_SYSCALL_PATH, .reach = REACH_CALLEES },
	{ .name = "perf_syscall_enter", .kind = HOOK_SYSCALL_TRACEPOINT, .reach = REACH_CALLEES },
	{ .name = "perf_syscall_exit", .kind = HOOK_SYSCALL_TRACEPOINT, .reach = REACH_CALLEES },
	{ .name = "perf_call_bpf_*", .kind = HOOK_SYSCALL_TRACEPOINT, .reach = REACH_ONLY_BPF },
	{ .name = "perf_trace_*",
	  .kind = HOOK_TRACEPOINT,
	  .reach = REACH_CALLEES,
	  .names_tracepoint = true },
	{ .name = "__bpf_trace_*",
	  .kind = HOOK_RAW_TRACEPOINT,
	  .reach = REACH_ONLY_BPF,
	  .names_tracepoint = true },
	{ .name = "__traceiter_*",
	  .kind = HOOK_ANY_TRACEPOINT,
	  .reach = REACH_SELF,
	  .names_tracepoint = true },
	{ .name = "kprobe_*", .kind = HOOK_KPROBE, .reach = REACH_CALLEES },
	{ .name = "kretprobe_*", .kind = HOOK_KPROBE, .reach = REACH_CALLEES },
	{ .name = "__kretprobe_*", .kind = HOOK_KPROBE, .reach = REACH_CALLEES },
	{ .name = "pre_handler_kretprobe", .kind = HOOK_KPROBE, .reach = REACH_CALLEES },
	{ .name = "optimized_callback", .kind = HOOK_KPROBE, .reach = REACH_CALLEES },
	{ .name = "aggr_pre_handler", .kind = HOOK_KPROBE, .reach = REACH_CALLEES },
	{ .name = "fprobe_*", .kind = HOOK_KPROBE, .reach = REACH_CALLEES },
	{ .name = "rethook_*", .kind = HOOK_KPROBE, .reach = REACH_CALLEES },
	{ .name = "arch_rethook_*", .kind = HOOK_KPROBE, .reach = REACH_CALLEES },
	{ .name = "asm_exc_int3", .kind = HOOK_UPROBE, .reach = REACH_CALLEES },
	{ .name = "asm_exc_debug", .kind = HOOK_UPROBE, .reach = REACH_CALLEES },
	{ .name = "el0_dbg", .kind = HOOK_UPROBE, .reach = REACH_CALLEES },
	{ .name = "el0_brk64", .kind = HOOK_UPROBE, .reach = REACH_CALLEES },
	{ .name = "el0_softstp", .kind = HOOK_UPROBE, .reach = REACH_CALLEES },
	{ .name = "uprobe_notify_resume", .kind = HOOK_UPROBE, .reach = REACH_CALLEES },
	{ .name = "__x64_sys_uprobe", .kind = HOOK_UPROBE, .reach = REACH_CALLEES },
	{ .name = "__x64_sys_uretprobe", .kind = HOOK_UPROBE, .reach = REACH_CALLEES },
	{ .name = "bpf_trampoline_*", .kind = HOOK_TRAMPOLINE, .reach = REACH_SELF },
	{ .name = "__bpf_prog_enter*", .kind = HOOK_TRAMPOLINE, .reach = REACH_ONLY_BPF },
	{ .name = "__bpf_prog_exit*", .kind = HOOK_TRAMPOLINE, .reach = REACH_ONLY_BPF },
	{ .name = "__bpf_tramp_*", .kind = HOOK_TRAMPOLINE, .reach = REACH_ONLY_BPF },
	{ .name = "__cgroup_bpf_*", .kind = HOOK_CGROUP, .reach = REACH_ONLY_BPF },
	{ .name = "cls_bpf_classify", .kind = HOOK_TC, .reach = REACH_ONLY_BPF },
	{ .name = "tcf_bpf_act", .kind = HOOK_TC, .reach = REACH_ONLY_BPF },
	{ .name = "tc_run", .kind = HOOK_TC, .reach = REACH_SELF },
	{ .name = "tcf_classify", .kind = HOOK_TC, .reach = REACH_SELF },
	{ .name = "netif_receive_generic_xdp", .kind = HOOK_XDP, .reach = REACH_ONLY_BPF },
	{ .name = "bpf_prog_run_generic_xdp", .kind = HOOK_XDP, .reach = REACH_ONLY_BPF },
	{ .name = "bpf_dispatcher_xdp*", .kind = HOOK_XDP, .reach = REACH_ONLY_BPF },
	{ .name = "veth_convert_skb_to_xdp_buff", .kind = HOOK_XDP, .reach = REACH_ONLY_BPF },
	{ .name = "do_xdp_generic", .kind = HOOK_XDP, .reach = REACH_SELF },
	{ .name = "veth_xdp_rcv_skb", .kind = HOOK_XDP, .reach = REACH_SELF },
};

const struct hook_function *hook_function_named(const char *name)
{
	/* The compiler adds suffixes such as ".isra.0". */
	size_t length = strcspn(name, ".");

	for (const struct hook_function *at = functions; at < functions + ARRAY_SIZE(functions);
	     at++) {
		size_t fixed = strcspn(at->name, "*");

		if (!strncmp(at->name, name, fixed) && (at->name[fixed] || length == fixed))
			return at;
	}
	return NULL;
}

bool hook_function_takes(const struct hook_function *function, const struct hook_function *leaf,
			 size_t depth)
{
	bool in_accessor = depth == 1 && leaf->reach == REACH_ACCESSOR;

	if (!function->kind)
		return false;
	if (function->reach == REACH_ITS_ACCESSORS)
		return in_accessor;
	return function->reach != REACH_SELF || !depth || in_accessor;
}

/* What follows the kind of hook. A tp_btf program's target is the name of a type. */
static const char *target_of(const char *attachment)
{
	const char *target = attachment + strcspn(attachment, " ");

	target += *target == ' ';
	return target + (starts_with(target, "btf_trace_") ? strlen("btf_trace_") : 0);
}

static enum hook_kind hook_kind_of(uint32_t prog_type, const char *attachment)
{
	const char *target = target_of(attachment);

	if (starts_with(attachment, "xdp"))
		return HOOK_XDP;
	if (starts_with(attachment, "cgroup") || starts_with(attachment, "lsm_cgroup"))
		return HOOK_CGROUP;
	if (streq(attachment, "tail call"))
		return HOOK_NONE;
	switch (prog_type) {
	case BPF_PROG_TYPE_TRACEPOINT:
		return starts_with(target, "sys_enter_") || starts_with(target, "sys_exit_") ?
			       HOOK_SYSCALL_TRACEPOINT :
			       HOOK_TRACEPOINT;
	case BPF_PROG_TYPE_RAW_TRACEPOINT:
	case BPF_PROG_TYPE_RAW_TRACEPOINT_WRITABLE:
		return HOOK_RAW_TRACEPOINT;
	case BPF_PROG_TYPE_KPROBE:
		return *attachment == 'u' ? HOOK_UPROBE : HOOK_KPROBE;
	case BPF_PROG_TYPE_TRACING:
		if (starts_with(attachment, "iter"))
			return HOOK_NONE;
		return starts_with(attachment, "trace_raw_tp") ? HOOK_RAW_TRACEPOINT :
								 HOOK_TRAMPOLINE;
	case BPF_PROG_TYPE_LSM:
	case BPF_PROG_TYPE_STRUCT_OPS:
		return HOOK_TRAMPOLINE;
	case BPF_PROG_TYPE_SCHED_CLS:
	case BPF_PROG_TYPE_SCHED_ACT:
		return HOOK_TC;
	default:
		return HOOK_NONE;
	}
}

/* Tracepoints of one class share its functions, whose name then often ends in "_template". */
static bool is_tracepoint_of(const char *function_suffix, const char *tracepoint)
{
	const char *rest = function_suffix + strlen(tracepoint);

	return *tracepoint && starts_with(function_suffix, tracepoint) &&
	       (!*rest || *rest == '.' || starts_with(rest, "_template"));
}

bool hook_is_caused_by(enum hook_kind kind, const char *tracepoint, uint32_t prog_type,
		       const char *attachment)
{
	enum hook_kind own = hook_kind_of(prog_type, attachment);
	bool on_tracepoint = own == HOOK_TRACEPOINT || own == HOOK_RAW_TRACEPOINT;
	const char *target = target_of(attachment);

	if (kind == HOOK_SYSCALL_PATH)
		return own == HOOK_SYSCALL_TRACEPOINT ||
		       (on_tracepoint && (streq(target, "sys_enter") || streq(target, "sys_exit")));
	if (kind == HOOK_ANY_TRACEPOINT && tracepoint &&
	    (streq(tracepoint, "sys_enter") || streq(tracepoint, "sys_exit")))
		return hook_is_caused_by(HOOK_SYSCALL_PATH, NULL, prog_type, attachment);
	if (kind == HOOK_ANY_TRACEPOINT ? !on_tracepoint : own != kind)
		return false;
	return !tracepoint || is_tracepoint_of(tracepoint, target);
}

const char *hook_kind_phrase(enum hook_kind kind)
{
	static const char *const phrases[N_HOOK_KINDS] = {
		[HOOK_NONE] = "programs",
		[HOOK_SYSCALL_PATH] = "system call tracepoints",
		[HOOK_SYSCALL_TRACEPOINT] = "system call tracepoints",
		[HOOK_TRACEPOINT] = "tracepoints",
		[HOOK_RAW_TRACEPOINT] = "raw tracepoints",
		[HOOK_ANY_TRACEPOINT] = "tracepoints",
		[HOOK_KPROBE] = "kprobes",
		[HOOK_UPROBE] = "uprobes",
		[HOOK_TRAMPOLINE] = "trampolines",
		[HOOK_CGROUP] = "cgroup hooks",
		[HOOK_TC] = "tc hooks",
		[HOOK_XDP] = "XDP hooks",
	};

	return phrases[kind];
}
