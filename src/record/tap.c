#include "record/tap.h"

#include <string.h>
#include <sys/ioctl.h>
#include <time.h>

#include "base/memory.h"
#include "base/search.h"
#include "kernel/processes.h"
#include "perf/records.h"

/* Halved until the limit on locked memory allows it. */
#define RING_BYTES (2 << 20)
#define SMALLEST_RING (128 << 10)

struct event_id {
	uint64_t id;
	size_t event;
};

void tap_init(struct tap *tap, const struct pmus *pmus)
{
	const struct sampled watching = {
		.name = "dummy",
		.event = { .codes = { { .type = PERF_TYPE_SOFTWARE,
					.config = { PERF_COUNT_SW_DUMMY } } },
			   .n_codes = 1 },
		.attr = { .size = sizeof(struct perf_event_attr),
			  .sample_period = 1,
			  .sample_type = COMMON_FIELDS,
			  .sample_id_all = true,
			  .use_clockid = true,
			  .clockid = CLOCK_MONOTONIC },
	};
	struct sampled *both;

	*tap = (struct tap){ .pmus = pmus, .epoll = -1 };
	both = vec_add_many(&tap->events, N_WATCHING_EVENTS);
	both[0] = both[1] = watching;
	both[0].attr.ksymbol = both[0].attr.bpf_event = both[0].attr.watermark = true;
	both[0].attr.wakeup_watermark = SMALLEST_RING / 2;
	both[1].attr.mmap = both[1].attr.mmap2 = both[1].attr.task = true;
	both[1].attr.comm = both[1].attr.comm_exec = true;
}

static int map_ring(struct tap *tap, int fd)
{
	struct perf_ring *ring = vec_add(&tap->rings);
	int ret = -ENOMEM;

	for (size_t bytes = RING_BYTES; ret && !ring->page && bytes >= SMALLEST_RING; bytes /= 2)
		ret = perf_ring_map(ring, fd, bytes, &tap->epoll);
	return ret;
}

/* The first event on a CPU owns its ring. *OWNER is that event's descriptor, or -1. */
static int open_one(struct tap *tap, struct sampled *sampled, pid_t thread, int cpu, int *owner,
		    struct error *err)
{
	struct perf_event_attr attr;
	uint64_t id;
	int fd, ret;

	if (!sampled_attr(sampled, tap->pmus, cpu, &attr))
		return 0;
	attr.inherit = thread > 0;
	attr.enable_on_exec = attr.disabled && tap->target.on_exec;
	fd = event_open_sampling(&sampled->event, &attr, thread, cpu);
	if (fd == -ESRCH)
		return 0;
	if (fd < 0)
		return sampled_explain(sampled, tap->pmus, &attr, cpu, fd, err);
	*vec_add(&tap->fds) = (struct tap_fd){ .fd = fd, .event = sampled - tap->events.at };
	if (*owner < 0 && (ret = map_ring(tap, fd)))
		return fail_sys(err, ret, "cannot make room for samples");
	if ((sampled->prog.skeleton && ioctl(fd, PERF_EVENT_IOC_SET_BPF, sampled->prog.fd)) ||
	    (*owner >= 0 && ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, *owner)) ||
	    ioctl(fd, PERF_EVENT_IOC_ID, &id))
		return fail_sys(err, -errno, "cannot set up %s", sampled->name);
	*owner = *owner < 0 ? fd : *owner;
	*vec_add(&sampled->ids) = id;
	*vec_add(&tap->ids) = (struct event_id){ .id = id, .event = sampled - tap->events.at };
	return 0;
}

int tap_open(struct tap *tap, const struct tap_target *target, struct error *err)
{
	auto_vec struct numbers threads = {};
	struct cpus online;
	int ret = 0, n_cpus = cpus_online(&online, err);

	tap->target = *target;
	if (n_cpus > 0 &&
	    memory_check((uint64_t)RING_BYTES * cpus_count(&online), "the sample buffers", err))
		return -ENOMEM;
	if (target->pid)
		process_list(&threads, target->pid, "task");
	else
		*vec_add(&threads) = -1;
	for (int cpu = 0; !ret && cpu < n_cpus; cpu++) {
		int owner = -1;

		if (!cpus_hold(&online, cpu))
			continue;
		ret = open_one(tap, tap->events.at, -1, cpu, &owner, err);
		for (size_t i = 1; i < tap->events.len; i++)
			vec_each(thread, &threads)
				ret = ret   ?:
					      open_one(tap, &tap->events.at[i], *thread, cpu,
						       &owner, err);
	}
	if (ret || n_cpus < 0)
		return ret ?: n_cpus;
	vec_each(sampled, &tap->events)
		if (!sampled->ids.len)
			return fail(err, -ESRCH, "there is no process %d, or no CPU with %s",
				    target->pid, sampled->name);
	vec_sort(&tap->ids, by_first_u64);
	return 0;
}

void tap_enable(struct tap *tap, bool on)
{
	vec_each(each, &tap->fds) {
		struct sampled *sampled = &tap->events.at[each->event];

		if (!on || !tap->target.on_exec)
			ioctl(each->fd, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
		if (!on)
			sampled->running_ns += event_read(each->fd).running;
	}
}

static void deliver(struct tap *tap, const struct perf_event_header *record)
{
	const uint64_t *words = (const uint64_t *)(record + 1);
	struct sampled *source = NULL;

	if (record->type == PERF_RECORD_SAMPLE) {
		source = &tap->events
				  .at[tap->ids.at[vec_count_up_to(&tap->ids, words[0]) - 1].event];
		source->samples++;
	}
	tap->lost += record->type == PERF_RECORD_LOST ? words[1] : 0;
	tap->throttled += record->type == PERF_RECORD_THROTTLE;
	tap->deliver(tap->context, record, source);
}

struct queued {
	uint64_t time;
	size_t at;
};

void tap_drain(struct tap *tap, uint64_t until)
{
	auto_vec VEC(struct queued) queue = {};
	auto_vec VEC(uint64_t) words = {};
	const struct perf_event_header *record;
	struct whole_record room;

	perf_rings_acknowledge(tap->epoll);
	vec_each(ring, &tap->rings) {
		perf_ring_refresh(ring);
		while ((record = perf_ring_peek(ring, &room)) && record_time(record) < until) {
			*vec_add(&queue) =
				(struct queued){ .time = record_time(record), .at = words.len };
			memcpy(vec_add_many(&words, record->size / sizeof(uint64_t)), record,
			       record->size);
			perf_ring_pop(ring, record);
		}
	}
	vec_sort(&queue, by_first_u64);
	vec_each(next, &queue)
		deliver(tap, (const void *)(words.at + next->at));
}

void tap_close(struct tap *tap)
{
	vec_each(ring, &tap->rings)
		perf_ring_unmap(ring);
	vec_each(fd, &tap->fds)
		close(fd->fd);
	vec_each(sampled, &tap->events)
		sampled_done(sampled);
	vec_done(&tap->rings);
	vec_done(&tap->fds);
	vec_done(&tap->ids);
	vec_done(&tap->events);
	closep(&tap->epoll);
}
