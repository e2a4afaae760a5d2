/* The first program calls the function that the second one probes, where the kernel skips it. */
#include "tests/bpf/known.h"

SEC("kprobe/__x64_sys_getppid")
int outer(void *ctx)
{
	char byte;

	bpf_probe_read_user(&byte, 1, (void *)4096);
	return 0;
}

SEC("kprobe/copy_from_user_nofault")
int inner(void *ctx)
{
	return 0;
}
