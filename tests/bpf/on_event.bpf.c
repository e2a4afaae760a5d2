/* A program for a sampled event. */
#include "tests/bpf/known.h"

SEC("perf_event")
int on_sample(void *ctx)
{
	INSTRUCTIONS(1000);
	return 0;
}
