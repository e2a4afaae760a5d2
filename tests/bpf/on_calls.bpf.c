/* Programs on each kind of hook that a getppid() passes. The tests attach one at a time. */
#include "tests/bpf/known.h"

#define ON(section, name, count)     \
	SEC(section)                 \
	int name(void *ctx)          \
	{                            \
		INSTRUCTIONS(count); \
		return 0;            \
	}

#define EMPTY_ON(section, name) \
	SEC(section)            \
	int name(void *ctx)     \
	{                       \
		return 0;       \
	}

EMPTY_ON("tracepoint/raw_syscalls/sys_enter", on_every_call)
EMPTY_ON("raw_tp/sys_enter", raw_every_call)
EMPTY_ON("tracepoint/syscalls/sys_enter_getppid", on_getppid)
EMPTY_ON("uprobe/libc.so.6:getppid", on_uprobe)
ON("tracepoint/syscalls/sys_enter_getppid", getppid_3000, 3000)
ON("tracepoint/syscalls/sys_enter_getppid", getppid_15000, 15000)

/* It runs with interrupts off. */
ON("raw_tp/sched_switch", switch_15000, 15000)
