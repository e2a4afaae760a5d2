// Hooks: one sets a counter, a program adds one for each close(), and another prints the sum.
//
//	bpfgauge record -e examples/record/count_close.c cat /etc/hostname
#include <stdio.h>
#include <string.h>

#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>
#include <bpfgauge/hooks.h>

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1);
	__type(key, int);
	__type(value, long);
} counter SEC(".maps");

// With /var:only_fd=N/, only the calls for that descriptor count.
const volatile int only_fd = -1;

// As /sys/kernel/tracing/events/syscalls/sys_enter_close/format has it.
struct close_call {
	long header, number;
	long fd;
};

SEC("tracepoint/syscalls/sys_enter_close")
int count_close(struct close_call *call)
{
	int key = 0;
	long *count = bpf_map_lookup_elem(&counter, &key);

	if (count && (only_fd < 0 || (int)call->fd == only_fd))
		__sync_fetch_and_add(count, 1);
	return 0;
}

SEC("perfhook:record_start")
void start(void *ctx)
{
	int key = 0;
	long first = 100000000;
	int ret = perf_map_update_elem(ctx, &counter, &key, &first, BPF_ANY);

	if (ret)
		fprintf(stderr, "cannot set the counter: %s\n", strerror(-ret));
}

SEC("perfhook:record_end")
void end(void *ctx)
{
	int key = 0;
	long sum;

	if (perf_map_lookup_elem(ctx, &counter, &key, &sum) == 0)
		printf("sum: %ld\n", sum);
}

char LICENSE[] SEC("license") = "Dual BSD/GPL";
