/* Runs on each sample of an event: drops it unless it passes a filter, and sends its branches. */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

#include "skeleton/kernel_types.h"
#include "skeleton/sample.h"

/*
 * These are constants, so that the verifier removes the features that are not asked for. An old
 * kernel can then load the rest.
 */
const volatile __u32 n_conditions;
const volatile struct condition conditions[MAX_CONDITIONS];
const volatile __u64 needed_fields;
const volatile __u32 send_branches;

extern void *bpf_cast_to_kern_ctx(void *ctx) __ksym __weak;

struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, struct filter_counts);
} bpfgauge_counts SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, struct branch_message);
} bpfgauge_stage SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
	__type(key, __u32);
	__type(value, __u32);
} bpfgauge_branch SEC(".maps");

static __always_inline __u64 read_field(const struct perf_sample_data *sample, __u8 field)
{
	__u64 value = 0;

/* Each read must stay in its own branch, where CO-RE can find it. */
#define READ(name, expression)        \
	if (field == (name)) {        \
		value = (expression); \
		barrier_var(value);   \
	}
	READ(FIELD_IP, sample->ip)
	READ(FIELD_ID, sample->id)
	READ(FIELD_TID, sample->tid_entry.tid)
	READ(FIELD_PID, sample->tid_entry.pid)
	READ(FIELD_CPU, sample->cpu_entry.cpu)
	READ(FIELD_TIME, sample->time)
	READ(FIELD_ADDR, sample->addr)
	READ(FIELD_PERIOD, sample->period)
	READ(FIELD_TXN, sample->txn)
	READ(FIELD_WEIGHT, sample->weight.full)
	READ(FIELD_PHYS_ADDR, sample->phys_addr)
	READ(FIELD_CODE_PGSZ, sample->code_page_size)
	READ(FIELD_DATA_PGSZ, sample->data_page_size)
	READ(FIELD_DATA_SRC, sample->data_src.val)
	READ(FIELD_UID, (__u32)bpf_get_current_uid_gid())
	READ(FIELD_GID, bpf_get_current_uid_gid() >> 32)
	return value;
}

static __always_inline int compare(__u64 left, __u8 comparison, __u64 right)
{
	switch (comparison) {
	case IS:
		return left == right;
	case IS_NOT:
		return left != right;
	case BELOW:
		return left < right;
	case AT_MOST:
		return left <= right;
	case ABOVE:
		return left > right;
	case AT_LEAST:
		return left >= right;
	default:
		return (left & right) != 0;
	}
}

static __always_inline int passes(const struct perf_sample_data *sample)
{
	int group_holds = 0;

	for (__u32 i = 0; i < MAX_CONDITIONS && i < n_conditions; i++) {
		const volatile struct condition *condition = &conditions[i];

		if (!group_holds)
			group_holds =
				compare(read_field(sample, condition->field) & condition->mask,
					condition->comparison, condition->value);
		if (condition->or_next)
			continue;
		if (!group_holds)
			return 0;
		group_holds = 0;
	}
	return 1;
}

static __always_inline int judge(void *ctx)
{
	const struct bpf_perf_event_data_kern *event = bpf_cast_to_kern_ctx(ctx);
	const struct perf_sample_data *sample = event->data;
	struct filter_counts *counts = bpf_map_lookup_elem(&bpfgauge_counts, &(__u32){ 0 });

	if (!counts)
		return 0;
	if ((sample->sample_flags & needed_fields) != needed_fields) {
		counts->unjudged++;
		return 0;
	}
	if (!passes(sample)) {
		counts->dropped++;
		return 0;
	}
	counts->kept++;
	return 1;
}

static __always_inline void forward_branches(void *ctx)
{
	struct branch_message *message = bpf_map_lookup_elem(&bpfgauge_stage, &(__u32){ 0 });
	long size;

	if (!message)
		return;
	size = bpf_read_branch_records(ctx, message->entries, sizeof(message->entries), 0);
	message->time = bpf_ktime_get_ns();
	message->pid = bpf_get_current_pid_tgid() >> 32;
	message->size = (__s32)size;
	if ((unsigned long)size > sizeof(message->entries))
		size = 0;
	bpf_perf_event_output(ctx, &bpfgauge_branch, BPF_F_CURRENT_CPU, message,
			      offsetof(struct branch_message, entries) + size);
}

/* 0 drops the sample. */
SEC("perf_event")
int bpfgauge_sample(void *ctx)
{
	if (n_conditions && !judge(ctx))
		return 0;
	if (send_branches)
		forward_branches(ctx);
	return 1;
}

char LICENSE[] SEC("license") = "Dual BSD/GPL";
