/* A sched_ext scheduler that leaves every decision to the kernel, and counts the task switches. */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

struct sched_ext_ops {
	void (*running)(__u64 *args);
	void (*stopping)(__u64 *args);
	char name[128];
};

__u64 starts;

SEC("struct_ops")
void on_start(__u64 *args)
{
	__sync_fetch_and_add(&starts, 1);
}

SEC("struct_ops")
void on_stop(__u64 *args)
{
	for (int i = 0; i < 2000; i++)
		bpf_get_prandom_u32();
}

SEC(".struct_ops.link")
struct sched_ext_ops idler = { on_start, on_stop, "idler" };

char LICENSE[] SEC("license") = "Dual BSD/GPL";
