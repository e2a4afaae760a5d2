/* A program on each kind of hook that only the guests have. Each runs when a process calls
 * kill(). */
#include "tests/bpf/known.h"

#define ON(section, name)          \
	SEC(section)               \
	int name(void *ctx)        \
	{                          \
		INSTRUCTIONS(100); \
		return 0;          \
	}

ON("kprobe/security_task_kill", by_kprobe)
ON("fentry/security_task_kill", by_fentry)
ON("fexit/security_task_kill", by_fexit)
ON("lsm/task_kill", by_lsm)
