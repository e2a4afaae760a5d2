/* The kinds of hook, and the kernel functions that are their cost. It makes no system call. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum hook_kind {
	HOOK_NONE,
	HOOK_SYSCALL_PATH, /* the slow path that every system call takes while one is traced */
	HOOK_SYSCALL_TRACEPOINT, /* such as syscalls:sys_enter_execve */
	HOOK_TRACEPOINT,
	HOOK_RAW_TRACEPOINT,
	HOOK_ANY_TRACEPOINT, /* the part that those two share */
	HOOK_KPROBE,
	HOOK_UPROBE,
	HOOK_TRAMPOLINE,
	HOOK_CGROUP,
	HOOK_TC,
	HOOK_XDP,
	N_HOOK_KINDS,
};

/* How much of the time under a kernel function belongs to its hook. */
enum hook_reach {
	REACH_SELF,	/* only its own code: it also calls what would run without BPF */
	REACH_CALLEES,	/* also what it calls */
	REACH_ONLY_BPF, /* the same, and nothing but BPF ever runs it */
	REACH_NOT_BPF,	/* none: it is other work, even if a hook called it */
	REACH_ACCESSOR, /* it is usually inlined, so its time counts as its caller's own code */
	REACH_ITS_ACCESSORS, /* only the accessors that it calls: its own code also runs without BPF
			      */
};

struct hook_function {
	const char *name; /* with a '*' at the end, a prefix */
	enum hook_kind kind;
	enum hook_reach reach;
	bool names_tracepoint; /* the rest of the function's name is the tracepoint's */
};

/* NULL for a function that has nothing to do with BPF. */
const struct hook_function *hook_function_named(const char *name);

/* True if FUNCTION's hook gets a sample that landed in LEAF, which is DEPTH calls below it. */
bool hook_function_takes(const struct hook_function *function, const struct hook_function *leaf,
			 size_t depth);

/*
 * True if ATTACHMENT, the text of a struct attachment, is a cause of time in hooks of this KIND.
 * TRACEPOINT comes from a function's name, and may be NULL.
 */
bool hook_is_caused_by(enum hook_kind kind, const char *tracepoint, uint32_t prog_type,
		       const char *attachment);

/* Such as "system call tracepoints". HOOK_NONE is "programs". */
const char *hook_kind_phrase(enum hook_kind kind);
