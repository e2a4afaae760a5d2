// Settings: reports the large writes to chosen descriptors, with an event's count on that CPU.
//
//	bpfgauge record -e
//'examples/record/large_writes.c/var:least=4096,map:watched.value[1,3...5]=1,map:counters.event=page-faults/'
//\ 		head -c 10000 /dev/zero
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

const volatile __u64 least = 1 << 20;

// By descriptor.
struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 64);
	__type(key, __u32);
	__type(value, __u8);
} watched SEC(".maps");

// With no max_entries, it has a slot for each CPU.
struct {
	__uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
	__type(key, __u32);
	__type(value, __u32);
} counters SEC(".maps");

struct write_call {
	long header, number;
	__u64 fd, buffer, size;
};

SEC("tracepoint/syscalls/sys_enter_write")
int large_write(struct write_call *call)
{
	struct bpf_perf_event_value event = {};
	__u32 fd = call->fd;
	__u8 *is_watched = bpf_map_lookup_elem(&watched, &fd);

	if (!is_watched || !*is_watched || call->size < least)
		return 0;
	bpf_perf_event_read_value(&counters, BPF_F_CURRENT_CPU, &event, sizeof(event));
	bpf_printk("%llu bytes to descriptor %u, after %llu events", call->size, fd, event.counter);
	return 0;
}

char LICENSE[] SEC("license") = "Dual BSD/GPL";
