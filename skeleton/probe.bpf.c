/*
 * The fentry and fexit probes. They read the counters when a program is entered and when it
 * returns, and add up the differences. Every instruction here adds to each run of the target. The
 * verifier removes the branches that the config rules out.
 *
 * From Linux 5.12 the kernel never lets a probe interrupt itself on a CPU, so the sums need no
 * atomic operations. On older kernels a run can be lost, but only if the target runs both inside
 * and outside interrupts, and an interrupt arrives within the few instructions of one addition.
 */
#include "skeleton/probe.h"

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

#include "skeleton/kernel_types.h"

const volatile struct probe_config config;

/* The loader sets the sizes of the maps. */
struct {
	__uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
	__uint(key_size, sizeof(__u32));
	__uint(value_size, sizeof(__u32));
} bpfgauge_events SEC(".maps");

/* Indexed by CPU. The verifier inlines a lookup in a plain array, but not in a per-CPU one. */
struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(key_size, sizeof(__u32));
} bpfgauge_cpus SEC(".maps");

/*
 * Indexed by online CPU, class and reading. A per-CPU array would take memory for every possible
 * CPU.
 */
struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(key_size, sizeof(__u32));
} bpfgauge_hist SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 1);
	__uint(key_size, sizeof(struct probe_task_key));
	__uint(value_size, sizeof(struct probe_task));
} bpfgauge_tasks SEC(".maps");

static __always_inline const struct task_struct *current_task(struct probe_config shape)
{
	return shape.old_helpers ? (void *)bpf_get_current_task() : bpf_get_current_task_btf();
}

static __always_inline struct probe_cpu *cpu_of(const struct task_struct *task,
						struct probe_config shape)
{
	__u32 cpu = !shape.old_helpers && bpf_core_field_exists(task->thread_info.cpu) ?
			    task->thread_info.cpu :
			    bpf_get_smp_processor_id();

	return bpf_map_lookup_elem(&bpfgauge_cpus, &cpu);
}

/* Returns a value that changes when the task is switched out, and from one window to the next. */
static __always_inline __u64 stamp(const struct task_struct *task, __u64 window,
				   struct probe_config shape)
{
	if (shape.old_helpers)
		return window + BPF_CORE_READ(task, nvcsw) + BPF_CORE_READ(task, nivcsw);
	return window + task->nvcsw + task->nivcsw;
}

static __always_inline int failed(__u64 count)
{
	return count > (__u64)-4096;
}

/*
 * Reads an event. With every reader, "running" advances as fast as "enabled" only while the event
 * is counting.
 */
static __always_inline void read_event(struct bpf_perf_event_value *value, __u64 index,
				       struct probe_config shape, int entering)
{
	__u64 witness = 0;

	if (shape.reader == READ_WITH_TIMES) {
		bpf_perf_event_read_value(&bpfgauge_events, index, value, sizeof(*value));
		return;
	}
	if (entering) {
		if (shape.reader == READ_WITNESSED)
			witness = bpf_perf_event_read(&bpfgauge_events, index + shape.n_events);
		value->enabled = bpf_ktime_get_ns();
		value->counter = bpf_perf_event_read(&bpfgauge_events, index);
	} else {
		value->counter = bpf_perf_event_read(&bpfgauge_events, index);
		value->enabled = bpf_ktime_get_ns();
		if (shape.reader == READ_WITNESSED)
			witness = bpf_perf_event_read(&bpfgauge_events, index + shape.n_events);
	}
	if (shape.reader == READ_PLAIN)
		witness = value->enabled;
	value->running = failed(value->counter) || failed(witness) ? 0 : witness;
}

static __always_inline void read_clock(struct bpf_perf_event_value *value)
{
	value->counter = value->enabled = value->running = bpf_ktime_get_ns();
}

static __always_inline void enter(void *ctx, struct probe_config shape)
{
	const struct task_struct *task = current_task(shape);
	struct probe_cpu *cpu = cpu_of(task, shape);

	if (!cpu || !cpu->window)
		return;
	/*
	 * The context is on the trampoline's stack: the same at exit, and unique among live runs.
	 */
	cpu->frame = (__u64)ctx;
	cpu->stamp = stamp(task, cpu->window, shape);

	/* The clock is read innermost, since reading a counter can be slow and uneven. */
	for (__u64 i = 0; i < shape.n_events; i++)
		read_event(&cpu->readings[i].start, cpu->first_event + i, shape, 1);
	if (shape.n_readings > shape.n_events)
		read_clock(&cpu->readings[shape.n_events].start);
}

static __always_inline __u32 class_of_run(struct probe_cpu *cpu, void *ctx,
					  struct probe_config shape)
{
	__u64 raw = 0;
	__s64 retval;
	__u32 class;

	if (shape.old_helpers)
		bpf_probe_read_kernel(&raw, sizeof(raw), (char *)ctx + cpu->retval_offset);
	else
		bpf_get_func_ret(ctx, &raw);
	retval = (__s64)(raw << (cpu->retval_shift & 63)) >> (cpu->retval_shift & 63);
	for (class = 0; class < PROBE_CLASSES - 1; class ++) {
		if (class == cpu->classes_in_use) {
			cpu->retvals[class] = retval;
			cpu->classes_in_use++;
		}
		if (cpu->retvals[class] == retval)
			break;
	}
	/* Through memory, so that the verifier walks what follows once, not once for each class. */
	*(volatile __u32 *)&cpu->class = class;
	return *(volatile __u32 *)&cpu->class & (PROBE_CLASSES - 1);
}

/* The bits of the preempt count for serving a softirq, a hard interrupt or an NMI. */
#define INTERRUPT_BITS 0x7fff0100

static __always_inline int in_interrupt(const struct task_struct *task, __u32 cpu)
{
	__u64 offset = 0;
	__u32 count = 0;

	if (bpf_core_field_exists(task->thread_info.preempt_count))
		return BPF_CORE_READ(task, thread_info.preempt_count) & INTERRUPT_BITS;
	bpf_probe_read_kernel(&offset, sizeof(offset), (__u64 *)config.per_cpu_offsets + cpu);
	bpf_probe_read_kernel(&count, sizeof(count), (char *)config.preempt_count + offset);
	return count & INTERRUPT_BITS;
}

static __always_inline __u32 class_of_task(struct probe_cpu *cpu, const struct task_struct *task)
{
	struct probe_task_key key = { .cpu = bpf_get_smp_processor_id() };
	__u32 last = config.n_classes - 1;
	struct probe_task *known, added = { .class = cpu->classes_in_use };

	if (in_interrupt(task, key.cpu))
		key.in_interrupt = 1;
	else if (config.by_task == PROBE_BY_COMM)
		bpf_get_current_comm(key.comm, sizeof(key.comm));
	else if (config.by_task == PROBE_BY_PID)
		key.id = bpf_get_current_pid_tgid() >> 32;
	else
		key.id = bpf_get_current_cgroup_id();
	known = bpf_map_lookup_elem(&bpfgauge_tasks, &key);
	if (known)
		return known->class & last;
	bpf_get_current_comm(added.comm, sizeof(added.comm));
	if (added.class >= last || bpf_map_update_elem(&bpfgauge_tasks, &key, &added, BPF_NOEXIST))
		return last;
	cpu->classes_in_use++;
	return added.class & last;
}

static __always_inline void add_square(struct probe_sums *sums, __u64 value)
{
	__u64 square = value * value;

	if (__builtin_expect(value >> 32, 0)) {
		sums->squares_high += (value >> 16) * (value >> 16) >> 32;
		return;
	}
	sums->squares_low += square;
	barrier_var(square);
	if (__builtin_expect(sums->squares_low < square, 0))
		sums->squares_high++;
}

static __always_inline void add_to_histogram(struct probe_sums *sums, __u32 key, __u64 own)
{
	struct probe_buckets *buckets = bpf_map_lookup_elem(&bpfgauge_hist, &key);
	__u64 bucket = bucket_of(own);

	if (own > sums->max)
		sums->max = own;
	barrier_var(bucket);
	if (buckets && bucket < BUCKET_COUNT)
		buckets->counts[bucket]++;
}

/*
 * With a coarse clock a run may appear to take no time, and then the times do not show whether the
 * event was on the PMU. It was if its count advanced, or if it has not been off the PMU since the
 * last such run.
 */
static __always_inline int on_within_one_tick(struct probe_sums *sums,
					      const struct bpf_perf_event_value *end, __u64 count,
					      int can_be_off)
{
	__u64 before = sums->last_off;

	sums->last_off = end->enabled - end->running;
	return count || !can_be_off || sums->last_off == before;
}

static __always_inline void add_reading(struct probe_cpu *cpu, __u64 reading, __u64 key,
					struct probe_config shape)
{
	/*
	 * A nested run may overwrite the start reading at any moment. The start is then later than
	 * our end reading. The test of "running" catches that, provided that this field is read
	 * last.
	 */
	const volatile struct bpf_perf_event_value *start = &cpu->readings[reading].start;
	const struct bpf_perf_event_value *end = &cpu->readings[reading].end;
	struct probe_sums *sums = &cpu->sums[key];
	__u64 count = end->counter - start->counter;
	__s64 enabled = (__s64)(end->enabled - start->enabled);
	__u64 from = start->running; /* 0 if the read failed */
	__s64 running = (__s64)(end->running - from);
	/* A witness and the kernel's clock may differ a little in rate. */
	__s64 slack = shape.reader == READ_WITNESSED ? enabled >> 6 : 0;
	__u64 bias;

	if (__builtin_expect(!from || running < 0 || running + slack < enabled, 0) ||
	    (__builtin_expect(!count, 0) && ((__u64)config.never_zero >> reading & 1)) ||
	    (__builtin_expect(!running, 0) &&
	     !on_within_one_tick(sums, end, count, (__u64)config.hardware >> reading & 1))) {
		sums->off_runs++;
		sums->off_time += start->enabled && enabled > 0 ? enabled : 0;
		return;
	}
	sums->running += enabled;
	sums->total += count;
	add_square(sums, count);
	if (!shape.hist)
		return;
	bias = cpu->readings[reading].bias;
	add_to_histogram(sums, cpu->first_histogram + key, count > bias ? count - bias : 0);
}

static __always_inline void leave(void *ctx, struct probe_config shape)
{
	const struct task_struct *task = current_task(shape);
	struct probe_cpu *cpu = cpu_of(task, shape);
	__u64 class = 0, frame;

	if (!cpu || !cpu->window)
		return;
	if (shape.n_readings > shape.n_events)
		read_clock(&cpu->readings[shape.n_events].end);
	for (__u64 i = shape.n_events; i-- > 0;)
		read_event(&cpu->readings[i].end, cpu->first_event + i, shape, 0);

	if (shape.by_retval)
		class = class_of_run(cpu, ctx, shape);
	else if (shape.by_task)
		class = class_of_task(cpu, task);
	cpu->sums[class * shape.n_readings].runs++;

	/*
	 * One slot for each CPU is enough. A run that was interrupted by another run includes the
	 * cost of that run, so it is left out anyway.
	 */
	frame = cpu->frame;
	cpu->frame = 0;
	if (__builtin_expect(frame != (__u64)ctx || cpu->stamp != stamp(task, cpu->window, shape),
			     0)) {
		cpu->sums[class * shape.n_readings].unpaired++;
		return;
	}
	for (__u64 i = 0; i < shape.n_readings; i++)
		add_reading(cpu, i, class * shape.n_readings + i, shape);
}

/*
 * The config is copied field by field. With a copy of the whole struct, the compiler would assume
 * that it still holds its initial zeroes.
 */
static __always_inline struct probe_config configured(void)
{
	return (struct probe_config){
		.reader = config.reader,
		.n_events = config.n_events,
		.n_readings = config.n_readings,
		.by_retval = config.by_retval,
		.by_task = config.by_task,
		.hist = config.hist,
		.old_helpers = config.old_helpers,
	};
}

/* For a single event the config is a constant, so the compiler removes the loops. */
#define LONE(with) ((struct probe_config){ .reader = (with), .n_events = 1, .n_readings = 1 })
#define IN_SHAPE(step, ctx)                                                    \
	(!config.lone			  ? step(ctx, configured()) :          \
	 config.reader == READ_WITH_TIMES ? step(ctx, LONE(READ_WITH_TIMES)) : \
					    step(ctx, LONE(READ_PLAIN)))

SEC("fentry")
int bpfgauge_enter(void *ctx)
{
	IN_SHAPE(enter, ctx);
	return 0;
}

SEC("fexit")
int bpfgauge_exit(void *ctx)
{
	IN_SHAPE(leave, ctx);
	return 0;
}

char LICENSE[] SEC("license") = "Dual BSD/GPL";
