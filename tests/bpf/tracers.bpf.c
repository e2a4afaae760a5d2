/* Tracing programs that the methods have trouble with. */
#include "tests/bpf/known.h"

SEC("raw_tp/sys_enter")
int every_call(void *ctx)
{
	return 0;
}

/* The scheduler has interrupts off here. */
SEC("raw_tp/sched_switch")
int every_switch(void *ctx)
{
	INSTRUCTIONS(1000);
	return 0;
}
