#include "perf/session.h"

#include <sys/ioctl.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/search.h"
#include "kernel/processes.h"
#include "perf/cpus.h"

#define USUAL_RING (512 << 10)
#define LARGE_RING (2 << 20)
#define SMALLEST_RING (128 << 10)

/* A ring belongs to an event of its own, which outlives the processes and events that use it. */
struct session_ring {
	int fd, cpu;
	bool urgent; /* it wakes us for every record */
	struct perf_ring records;
};

struct session_fd {
	uint64_t id;
	int fd;
	size_t event;
	struct event_reading times; /* at the last drain */
	double scale;
};

static struct sample_source dummy_source(void)
{
	return (struct sample_source){
		.name = "dummy",
		.event = { .codes = { { .type = PERF_TYPE_SOFTWARE,
					.config = { PERF_COUNT_SW_DUMMY } } },
			   .n_codes = 1 },
		.attr = sampling_base_attr(),
	};
}

/* The ring is halved until the limit on locked memory allows it. */
static int add_ring(struct perf_session *session, int cpu, size_t bytes, bool urgent)
{
	struct sample_source owner = dummy_source();
	struct perf_event_attr attr;
	struct session_ring *ring;
	int fd, ret = -ENOMEM;

	sample_source_attr(&owner, session->opts.pmus, cpu, &attr);
	attr.watermark = true;
	attr.wakeup_watermark = urgent ? 1 : SMALLEST_RING / 2;
	fd = event_open(&attr, cpu, -1);
	if (fd < 0)
		return fd;
	ring = vec_add(&session->rings);
	*ring = (struct session_ring){ .fd = fd, .cpu = cpu, .urgent = urgent };
	for (; ret && !ring->records.page && bytes >= SMALLEST_RING; bytes /= 2)
		ret = perf_ring_map(&ring->records, fd, bytes, &session->epoll);
	return ret;
}

static int add_rings(struct perf_session *session, size_t bytes, bool urgent, struct error *err)
{
	struct cpus online;
	int n_cpus = cpus_online(&online, err);

	if (n_cpus < 0)
		return n_cpus;
	if (memory_check((uint64_t)bytes * cpus_count(&online), "the sample buffers", err))
		return -ENOMEM;
	for (int cpu = 0; cpu < n_cpus; cpu++) {
		int ret = cpus_contain(&online, cpu) ? add_ring(session, cpu, bytes, urgent) : 0;

		if (ret == -EMFILE || ret == -ENOMEM)
			return fail_sys(err, ret, "cannot open the buffers for samples");
		if (ret)
			return hint(err, fail_sys(err, ret, "cannot open the buffers for samples"),
				    "run it as root, with the perf_event_open system call allowed");
	}
	return 0;
}

int perf_session_open(struct perf_session *session, const struct perf_session_opts *opts,
		      struct error *err)
{
	*session = (struct perf_session){ .opts = *opts, .epoll = -1 };
	return add_rings(session, opts->large_rings ? LARGE_RING : USUAL_RING, false, err);
}

static void drop_last_event(struct perf_session *session)
{
	size_t last = --session->events.len, kept = 0;

	vec_each(each, &session->fds) {
		if (each->event == last)
			close(each->fd);
		else
			session->fds.at[kept++] = *each;
	}
	session->fds.len = kept;
	vec_done(&session->events.at[last].ids);
}

/* Opens the last event for one thread, or with -1 for all, on the CPU of RING. */
static int open_on(struct perf_session *session, const struct session_ring *ring, pid_t thread,
		   int prog_fd, struct error *err)
{
	size_t index = session->events.len - 1;
	struct session_event *event = &session->events.at[index];
	struct perf_event_attr attr;
	struct session_fd *opened;
	int fd;

	if (!sample_source_attr(&event->source, session->opts.pmus, ring->cpu, &attr))
		return 0;
	attr.inherit = thread > 0;
	attr.enable_on_exec = attr.disabled && session->opts.on_exec;
	fd = event_open_sampling(&event->source.event, &attr, thread, ring->cpu);
	if (fd == -ESRCH)
		return 0;
	if (fd < 0)
		return fail_to_sample(&event->source, session->opts.pmus, ring->cpu, fd, err);
	opened = vec_add(&session->fds);
	*opened = (struct session_fd){ .fd = fd, .event = index, .scale = 1 };
	if ((prog_fd >= 0 && ioctl(fd, PERF_EVENT_IOC_SET_BPF, prog_fd)) ||
	    ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring->fd) ||
	    ioctl(fd, PERF_EVENT_IOC_ID, &opened->id))
		return fail_sys(err, -errno, "cannot set up %s", event->source.name);
	*vec_add(&event->ids) = opened->id;
	return 0;
}

/*
 * True for the event that reports BPF programs. It watches every process, since any may load a
 * program. It uses the urgent rings, since a new program must be read before it is unloaded.
 */
static bool reports_programs(const struct sample_source *source)
{
	return source->attr.bpf_event;
}

int perf_session_add(struct perf_session *session, const struct sample_source *source, int prog_fd,
		     struct error *err)
{
	pid_t pid = reports_programs(source) ? 0 : session->opts.pid;
	struct session_event *event = vec_add(&session->events);
	auto_vec struct numbers threads = {};
	int ret = 0;

	event->source = *source;
	if (pid)
		process_list(&threads, pid, "task");
	else
		*vec_add(&threads) = -1;
	vec_each(ring, &session->rings)
		vec_each(thread, &threads)
			if (!ret && ring->urgent == reports_programs(source))
				ret = open_on(session, ring, *thread, prog_fd, err);
	if (!ret && !event->ids.len && pid)
		ret = fail(err, -ESRCH, "there is no process %d, or no CPU with %s", pid,
			   source->name);
	else if (!ret && !event->ids.len)
		ret = fail_to_sample(source, session->opts.pmus, 0, -ENOENT, err);
	if (ret) {
		drop_last_event(session);
		return ret;
	}
	vec_sort(&session->fds, by_first_u64);
	return (int)session->events.len - 1;
}

/*
 * True if the last event gets scheduled on its first or its last CPU. Ids only increase, so its
 * descriptors are at the end of the sorted list.
 */
static bool last_event_gets_scheduled(const struct perf_session *session)
{
	const struct session_fd *end = session->fds.at + session->fds.len;

	return event_gets_scheduled(
		       (end - session->events.at[session->events.len - 1].ids.len)->fd) ||
	       event_gets_scheduled(end[-1].fd);
}

int perf_session_add_stacks(struct perf_session *session, const struct event *event,
			    const char *name, uint64_t hz, struct error *err)
{
	struct sample_source source = { .name = name,
					.event = *event,
					.attr = sampling_base_attr() };
	int index;

	source.attr.disabled = source.attr.freq = source.attr.exclude_callchain_user = true;
	source.attr.sample_freq = hz;
	source.attr.sample_type |= PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN |
				   (session->opts.with_cgroups ? PERF_SAMPLE_CGROUP : 0);
	index = perf_session_add(session, &source, -1, err);
	if (index < 0 || !event_needs_counter(event) || last_event_gets_scheduled(session))
		return index;
	drop_last_event(session);
	return fail_to_sample(&source, session->opts.pmus, 0, -EBUSY, err);
}

int perf_session_follow_programs(struct perf_session *session, struct error *err)
{
	struct sample_source source = dummy_source();
	int ret = add_rings(session, SMALLEST_RING, true, err);

	source.attr.ksymbol = source.attr.bpf_event = true;
	ret = ret ?: perf_session_add(session, &source, -1, err);
	return ret < 0 ? within(err, ret, "cannot follow the loading of programs") : 0;
}

int perf_session_follow_processes(struct perf_session *session, struct error *err)
{
	struct sample_source source = dummy_source();
	int ret;

	source.attr.mmap = source.attr.mmap2 = source.attr.task = true;
	source.attr.comm = source.attr.comm_exec = true;
	ret = perf_session_add(session, &source, -1, err);
	return ret < 0 ? ret : 0;
}

void perf_session_enable(struct perf_session *session, bool on)
{
	if (on && session->opts.on_exec)
		return;
	vec_each(each, &session->fds)
		if (session->events.at[each->event].source.attr.disabled)
			ioctl(each->fd, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

/* A multiplexed event sees only its share of what happens. */
static void update_scale(struct session_fd *each)
{
	struct event_reading now = event_read(each->fd);

	if (now.running <= each->times.running)
		return;
	each->scale = (double)(now.enabled - each->times.enabled) /
		      (double)(now.running - each->times.running);
	each->times = now;
}

static void deliver_sample(struct perf_session *session, const struct perf_event_header *record)
{
	uint64_t id = ((const struct sample_head *)record)->identifier;
	struct sample sample;

	/* There is no match for a sample of an event that has been dropped. */
	vec_each_with(source, &session->fds, id) {
		struct session_event *event = &session->events.at[source->event];

		if (!sample_parse(record, &event->source.attr, &sample)) {
			session->lost++;
			return;
		}
		sample.event = source->event;
		sample.weight = (uint64_t)((double)sample.period * source->scale + 0.5);
		event->samples++;
		session->opts.on_record(session->opts.context, record, &sample);
	}
}

static void deliver(struct perf_session *session, const struct perf_event_header *record)
{
	if (record->type == PERF_RECORD_SAMPLE) {
		deliver_sample(session, record);
		return;
	}
	if (record->type == PERF_RECORD_LOST)
		session->lost += ((const uint64_t *)(record + 1))[1];
	session->throttled += record->type == PERF_RECORD_THROTTLE;
	session->opts.on_record(session->opts.context, record, NULL);
}

struct queue {
	VEC(struct queued {
		uint64_t time;
		size_t offset; /* in WORDS */
	}) records;
	VEC(uint64_t) words;
};

/* A record from after UNTIL waits, since another CPU may still write an earlier one. */
static void take_from(struct perf_session *session, struct perf_ring *ring, uint64_t until,
		      struct queue *queue)
{
	const struct perf_event_header *record;
	struct whole_record room;

	perf_ring_refresh(ring);
	for (; (record = perf_ring_peek(ring, &room)); perf_ring_pop(ring, record)) {
		if (!record_is_whole(record)) {
			session->lost++;
			continue;
		}
		if (record_time(record) > until)
			return;
		*vec_add(&queue->records) =
			(struct queued){ .time = record_time(record), .offset = queue->words.len };
		memcpy(vec_add_many(&queue->words, record->size / sizeof(uint64_t)), record,
		       record->size);
	}
}

void perf_session_drain(struct perf_session *session)
{
	uint64_t until = now_ns();
	struct queue queue = {};

	perf_rings_acknowledge(session->epoll);
	vec_each(ring, &session->rings)
		take_from(session, &ring->records, until, &queue);
	vec_each(each, &session->fds)
		if (!session->opts.pid &&
		    event_needs_counter(&session->events.at[each->event].source.event))
			update_scale(each);
	vec_sort(&queue.records, by_first_u64);
	vec_each(next, &queue.records)
		deliver(session, (const void *)(queue.words.at + next->offset));
	vec_done(&queue.records);
	vec_done(&queue.words);
}

uint64_t perf_session_running_time(const struct perf_session *session, size_t event)
{
	uint64_t total = 0;

	vec_each(each, &session->fds)
		total += each->event == event ? event_read(each->fd).running : 0;
	return total;
}

void perf_session_close(struct perf_session *session)
{
	while (session->events.len)
		drop_last_event(session);
	vec_each(ring, &session->rings) {
		perf_ring_unmap(&ring->records);
		close(ring->fd);
	}
	vec_done(&session->events);
	vec_done(&session->rings);
	vec_done(&session->fds);
	closep(&session->epoll);
}
