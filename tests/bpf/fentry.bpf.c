/* Loads wherever fentry programs are allowed. */
#include "tests/bpf/known.h"

SEC("fentry/bpf_fentry_test1")
int on_entry(void *ctx)
{
	return 0;
}
