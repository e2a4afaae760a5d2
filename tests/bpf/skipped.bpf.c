/* Each run causes a page fault, for which the kernel must skip the same program. */
#include "tests/bpf/known.h"

SEC("raw_tp/page_fault_kernel")
int on_fault(void *ctx)
{
	char byte;

	bpf_probe_read_user(&byte, 1, (void *)4096);
	return 0;
}
