/* The few fields of the kernel's own structs that our programs read. libbpf finds their offsets. */
#pragma once

#define relocated __attribute__((preserve_access_index))

struct thread_info {
	unsigned int cpu;
	unsigned long long preempt_count; /* only on arm64 */
} relocated;

struct task_struct {
	struct thread_info thread_info;
	unsigned long nvcsw;
	unsigned long nivcsw;
} relocated;

struct perf_sample_data {
	unsigned long long sample_flags;
	unsigned long long ip, id, time, addr, period, txn;
	unsigned long long phys_addr, code_page_size, data_page_size;
	struct {
		unsigned int pid, tid;
	} tid_entry;
	struct {
		unsigned int cpu;
	} cpu_entry;
	union {
		unsigned long long full;
	} weight;
	union {
		unsigned long long val;
	} data_src;
} relocated;

struct bpf_perf_event_data_kern {
	struct perf_sample_data *data;
} relocated;

struct xdp_buff {
	void *data, *data_end;
	unsigned int flags;
} relocated;

struct net_device {
	unsigned short type;
} relocated;

struct sk_buff {
	struct net_device *dev;
	unsigned char *data;
	unsigned int len, data_len;
} relocated;

struct bpf_map {
	unsigned int id;
} relocated;
