/* For "record": a program that sends in every way, and one that is not to be loaded. */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

struct {
	__uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
	__type(key, __u32);
	__type(value, __u32);
} channel SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, 1 << 16);
} ring SEC(".maps");

SEC("tracepoint/syscalls/sys_enter_close")
int send_all(__u64 *call)
{
	char text[] = "hello", escape[] = "\033[0m";
	__u32 number = 0x01020304;

	if (call[2] != 4242)
		return 0;
	bpf_printk("closed %d%s\n", 4242, escape);
	bpf_perf_event_output(call, &channel, BPF_F_CURRENT_CPU, &number, sizeof(number));
	bpf_ringbuf_output(&ring, text, sizeof(text), 0);
	return 0;
}

SEC("?perf_event")
int unused(void *ctx)
{
	return 0;
}

char LICENSE[] SEC("license") = "Dual BSD/GPL";
