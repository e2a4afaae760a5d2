/* Programs inside the kernel's getppid(), for kernels that allow them. */
#include "tests/bpf/known.h"

SEC("kprobe/__task_pid_nr_ns")
int on_kprobe(void *ctx)
{
	return 0;
}

SEC("fentry/__task_pid_nr_ns")
int on_fentry(void *ctx)
{
	return 0;
}
