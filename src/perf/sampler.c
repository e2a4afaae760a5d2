#include "perf/sampler.h"

#include <sys/ioctl.h>
#include <sys/param.h>
#include <time.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"
#include "perf/ring.h"

#define RING_BYTES (512 << 10)
#define CHANGES_RING_BYTES (128 << 10)
#define OF_CHANGES SIZE_MAX

struct ring {
	int fd;
	size_t event; /* or OF_CHANGES */
	struct perf_ring records;
	uint64_t enabled, running; /* at the last drain */
	double scale;
};

static uint64_t highest_frequency(void)
{
	auto_free char *text = file_line("/proc/sys/kernel/perf_event_max_sample_rate");
	uint64_t hz;

	return text && !parse_u64(text, 10, UINT32_MAX, &hz) ? hz : UINT32_MAX;
}

uint64_t sampler_usual_frequency(void)
{
	return MIN(SAMPLER_USUAL_HZ, highest_frequency());
}

int sampler_check_frequency(uint64_t hz, struct error *err)
{
	if (!hz)
		return fail_usage(err, "the frequency must be above 0");
	if (hz <= highest_frequency())
		return 0;
	return hint(err,
		    fail(err, -ERANGE, "%llu Hz is above the kernel's limit of %llu",
			 (unsigned long long)hz, (unsigned long long)highest_frequency()),
		    "ask for less, or raise kernel.perf_event_max_sample_rate");
}

static void close_rings(struct sampler *sampler, size_t keep)
{
	while (sampler->rings.len > keep) {
		struct ring *ring = &sampler->rings.at[--sampler->rings.len];

		perf_ring_unmap(&ring->records);
		close(ring->fd);
	}
}

static int add_ring(struct sampler *sampler, const struct event *source,
		    struct perf_event_attr *attr, int cpu, size_t event)
{
	size_t bytes = event == OF_CHANGES ? CHANGES_RING_BYTES : RING_BYTES;
	struct ring *ring;
	int fd;

	attr->use_clockid = attr->watermark = true;
	attr->clockid = CLOCK_MONOTONIC;
	/* A new program must be looked at before it goes again. */
	attr->wakeup_watermark = event == OF_CHANGES ? 1 : bytes / 4;
	fd = source ? event_open_sampling(source, attr, -1, cpu) : event_open(attr, cpu, -1);
	if (fd < 0)
		return fd;
	ring = vec_add(&sampler->rings);
	*ring = (struct ring){ .fd = fd, .event = event, .scale = 1 };
	return perf_ring_map(&ring->records, fd, bytes, &sampler->epoll);
}

int fail_to_sample(const struct event *event, const char *name, const struct pmus *pmus, int code,
		   struct error *err)
{
	auto_free char *refusal = event_refusal(event, pmus, code);
	bool only_counts = code == -EINVAL || code == -EOPNOTSUPP;

	if (code == -EBUSY)
		return hint(err, fail(err, code, "%s is not counted: " PMU_IS_FULL, name),
			    "or sample on cpu-clock, which needs no counter");
	if (only_counts && event->precise && event->precise != PRECISE_BEST)
		return hint(err,
			    fail(err, code,
				 "cannot sample on %s: this PMU lacks the event, or that precision",
				 name),
			    "the modifier P takes the best precision that there is");
	return hint(err,
		    fail(err, code, "cannot sample on %s: %s", name,
			 only_counts && (pmus->n_core || !event_needs_counter(event)) ?
				 "it can be counted at most, and raises no interrupt" :
				 refusal),
		    "%s",
		    streq(event->generic, "cpu-clock") ?
			    "run it as root, with the perf_event_open system call allowed" :
			    "the event cpu-clock can be sampled on any machine");
}

int sampler_add(struct sampler *sampler, const struct event *event, const char *name, size_t index,
		uint64_t hz, struct error *err)
{
	size_t before = sampler->rings.len;
	struct cpus online;
	int n_cpus = cpus_online(&online, err), ret = 0;

	if (n_cpus < 0)
		return n_cpus;
	if (memory_check((uint64_t)RING_BYTES * cpus_count(&online), "the sample buffers", err))
		return -ENOMEM;
	for (int cpu = 0; !ret && cpu < n_cpus; cpu++) {
		struct perf_event_attr attr;

		if (!cpus_hold(&online, cpu) || !event_attr(event, sampler->pmus, cpu, &attr))
			continue;
		attr.disabled = attr.freq = attr.exclude_callchain_user = true;
		attr.sample_freq = hz;
		attr.sample_type = PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN;
		ret = add_ring(sampler, event, &attr, cpu, index);
	}
	if (!ret && sampler->rings.len > before && event_needs_counter(event) &&
	    !event_gets_a_turn(sampler->rings.at[before].fd) &&
	    !event_gets_a_turn(sampler->rings.at[sampler->rings.len - 1].fd))
		ret = -EBUSY;
	if (!ret && sampler->rings.len > before)
		return 0;
	close_rings(sampler, before);
	return fail_to_sample(event, name, sampler->pmus, ret ?: -ENOENT, err);
}

int sampler_follow_programs(struct sampler *sampler, struct error *err)
{
	struct cpus online;
	int n_cpus = cpus_online(&online, err);

	for (int cpu = 0; cpu < n_cpus; cpu++) {
		struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
						.size = sizeof(attr),
						.config = PERF_COUNT_SW_DUMMY,
						.sample_type = PERF_SAMPLE_TIME,
						.sample_id_all = true,
						.ksymbol = true,
						.bpf_event = true };
		int ret = cpus_hold(&online, cpu) ?
				  add_ring(sampler, NULL, &attr, cpu, OF_CHANGES) :
				  0;

		if (ret)
			return fail_sys(err, ret, "cannot follow the loading of programs");
	}
	return MIN(n_cpus, 0);
}

void sampler_enable(struct sampler *sampler, bool on)
{
	vec_each(ring, &sampler->rings)
		if (ring->event != OF_CHANGES)
			ioctl(ring->fd, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

/* WORDS follow the record's header, in the order that perf_event_open(2) gives. */
static void deliver_sample(const struct sampler *sampler, const struct ring *ring,
			   const uint64_t *words)
{
	struct sample sample = { .event = ring->event,
				 .time = words[0],
				 .weight = (uint64_t)((double)words[1] * ring->scale + 0.5),
				 .chain = words + 3,
				 .depth = words[2] };

	while (sample.depth && *sample.chain >= (uint64_t)PERF_CONTEXT_MAX) {
		sample.chain++;
		sample.depth--;
	}
	sampler->on_sample(sampler->context, &sample);
}

bool code_change_parse(const struct perf_event_header *header, uint64_t time,
		       struct code_change *change)
{
	const struct ksymbol_record *symbol = (const void *)header;
	const struct {
		uint16_t type, flags;
		uint32_t id;
	} *program = (const void *)(header + 1);

	*change = (struct code_change){ .time = time };
	if (header->type == PERF_RECORD_BPF_EVENT) {
		change->prog_id = program->id;
		return program->type == PERF_BPF_EVENT_PROG_LOAD;
	}
	if (header->type != PERF_RECORD_KSYMBOL)
		return false;
	change->address = symbol->address;
	change->size = symbol->size;
	change->gone = symbol->flags & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER;
	change->symbol = symbol->name;
	return true;
}

static void deliver(struct sampler *sampler, const struct ring *ring,
		    const struct perf_event_header *header)
{
	const uint64_t *words = (const uint64_t *)(header + 1);
	struct code_change change;

	if (header->type == PERF_RECORD_SAMPLE)
		deliver_sample(sampler, ring, words);
	else if (header->type == PERF_RECORD_LOST)
		sampler->lost += words[1];
	else if (header->type == PERF_RECORD_THROTTLE)
		sampler->throttled++;
	else if (code_change_parse(header, words[header->size / sizeof(*words) - 2], &change))
		sampler->on_change(sampler->context, &change);
}

static void drain_ring(struct sampler *sampler, struct ring *ring)
{
	const struct perf_event_header *record;
	struct whole_record room;

	while ((record = perf_ring_peek(&ring->records, &room))) {
		deliver(sampler, ring, record);
		perf_ring_pop(&ring->records, record);
	}
}

/* An event that takes turns on the PMU sees only its share of what happens. */
static void update_scale(struct ring *ring)
{
	struct event_reading now = event_read(ring->fd);

	if (now.running <= ring->running)
		return;
	ring->scale = (double)(now.enabled - ring->enabled) / (double)(now.running - ring->running);
	ring->enabled = now.enabled;
	ring->running = now.running;
}

void sampler_drain(struct sampler *sampler)
{
	perf_rings_acknowledge(sampler->epoll);
	vec_each(ring, &sampler->rings)
		perf_ring_refresh(&ring->records);
	vec_each(ring, &sampler->rings) {
		if (ring->event == OF_CHANGES) {
			perf_ring_refresh(&ring->records);
			drain_ring(sampler, ring);
		}
	}
	vec_each(ring, &sampler->rings) {
		if (ring->event != OF_CHANGES) {
			update_scale(ring);
			drain_ring(sampler, ring);
		}
	}
}

void sampler_close(struct sampler *sampler)
{
	close_rings(sampler, 0);
	vec_done(&sampler->rings);
	closep(&sampler->epoll);
}
