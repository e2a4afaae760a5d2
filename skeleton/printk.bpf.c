/*
 * Copies what bpf_printk() prints into a ring buffer. Reading trace_pipe instead would take the
 * messages away from its other readers, and would also return old messages.
 */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

#include "skeleton/printk.h"

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, 8 << 20);
} bpfgauge_printk SEC(".maps");

__u64 lost;

SEC("raw_tp/bpf_trace_printk")
int bpfgauge_listen(struct bpf_raw_tracepoint_args *ctx)
{
	struct printk_message *message = bpf_ringbuf_reserve(&bpfgauge_printk, sizeof(*message), 0);
	__u64 ids = bpf_get_current_pid_tgid();

	if (!message) {
		__sync_fetch_and_add(&lost, 1);
		return 0;
	}
	message->time = bpf_ktime_get_ns();
	message->pid = ids >> 32;
	message->tid = ids;
	message->cpu = bpf_get_smp_processor_id();
	bpf_probe_read_kernel_str(message->text, sizeof(message->text), (const void *)ctx->args[0]);
	bpf_ringbuf_submit(message, 0);
	return 0;
}

char LICENSE[] SEC("license") = "Dual BSD/GPL";
