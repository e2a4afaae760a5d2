/* Work in inlined functions, a spin lock, and a line that a short packet does not reach. */
#include "tests/bpf/known.h"

struct total {
	struct bpf_spin_lock lock;
	__u64 packets;
};

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, struct total);
} totals SEC(".maps");

static __always_inline void inner(void)
{
	INSTRUCTIONS(700); /* inner */
}

static __always_inline void outer(void)
{
	INSTRUCTIONS(200); /* outer */
	inner();
}

SEC("xdp")
int inlines(struct xdp_md *ctx)
{
	outer();
	INSTRUCTIONS(100); /* own */
	inner();
	return XDP_PASS;
}

SEC("tc")
int locks(struct __sk_buff *skb)
{
	struct total *total = bpf_map_lookup_elem(&totals, &(__u32){ 0 });

	if (!total)
		return 0;
	bpf_spin_lock(&total->lock);
	if (skb->len > 1000)
		INSTRUCTIONS(50); /* only for long packets */
	total->packets++;	  /* under the lock */
	bpf_spin_unlock(&total->lock);
	return 0;
}

struct task_struct {
	char comm[16];
	int no_such_field;
} __attribute__((preserve_access_index));

/* CO-RE, with a branch that this kernel cannot have. Only the task "workload" gets to the end. */
SEC("tracepoint/syscalls/sys_enter_getppid")
int relocated(void *ctx)
{
	struct task_struct *task = (void *)bpf_get_current_task();
	char name[16] = {};

	if (__builtin_preserve_field_info(task->no_such_field, 2 /* whether it exists */))
		bpf_probe_read_kernel(name, sizeof(int), &task->no_such_field);
	bpf_probe_read_kernel(name, sizeof(name), task->comm);
	if (name[0] == 'w' && name[4] == 'l')
		INSTRUCTIONS(30); /* in the workload */
	return 0;
}
