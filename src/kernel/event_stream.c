#include "kernel/event_stream.h"

#include <bpf/libbpf.h>

#define PAGES_FOR_A_CPU 64
#define RECORDS_AT_A_TIME 65536

static enum bpf_perf_event_ret from_perf(void *context, int cpu, struct perf_event_header *header)
{
	struct event_stream *stream = context;
	struct stream_record record = { .type = header->type,
					.cpu = cpu,
					.index = stream->one_cpu ? stream->index : cpu };
	const uint64_t *words = (const uint64_t *)(header + 1);

	if (header->type == PERF_RECORD_SAMPLE) {
		const uint32_t *size = (const uint32_t *)&words[1];

		record.time = words[0];
		record.size = *size;
		record.data = (const unsigned char *)(size + 1);
	} else if (header->type == PERF_RECORD_LOST) {
		record.lost_id = words[0];
		record.lost = words[1];
	} else {
		return LIBBPF_PERF_EVENT_CONT;
	}
	stream->deliver(stream->context, &record);
	return LIBBPF_PERF_EVENT_CONT;
}

static int from_ring(void *context, void *data, size_t size)
{
	struct event_stream *stream = context;

	stream->deliver(stream->context, &(struct stream_record){ .data = data, .size = size });
	return --stream->budget ? 0 : -EAGAIN;
}

int event_stream_open(struct event_stream *stream, const struct map *map, struct error *err)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_BPF_OUTPUT,
		.sample_type = PERF_SAMPLE_TIME | PERF_SAMPLE_RAW,
		.sample_period = 1,
		.watermark = stream->buffer_size != 0,
		.wakeup_events = stream->buffer_size / 4 ?: 1,
	};
	size_t pages = stream->buffer_size / getpagesize() ?: PAGES_FOR_A_CPU;
	LIBBPF_OPTS(perf_buffer_raw_opts, opts, .cpu_cnt = stream->one_cpu, .cpus = &stream->cpu,
		    .map_keys = &stream->index);

	if (map->info.type == BPF_MAP_TYPE_PERF_EVENT_ARRAY)
		stream->perf =
			perf_buffer__new_raw(map->fd, pages, &attr, from_perf, stream, &opts);
	else if (map->info.type != BPF_MAP_TYPE_RINGBUF)
		return hint(err,
			    fail(err, -EINVAL, "%s is not a perf event array or ring buffer",
				 map->name),
			    "'map dump' prints its entries");
	else if (stream->one_cpu)
		return fail_usage(err,
				  "all CPUs share a ring buffer, so it takes no 'cpu' or 'index'");
	else
		stream->ring = ring_buffer__new(map->fd, from_ring, stream, NULL);
	return stream->perf || stream->ring ?
		       0 :
		       fail_bpf(err, -errno, "cannot listen to %s", map->name);
}

int event_stream_fd(const struct event_stream *stream)
{
	return stream->perf ? perf_buffer__epoll_fd(stream->perf) :
			      ring_buffer__epoll_fd(stream->ring);
}

int event_stream_drain(struct event_stream *stream, struct error *err)
{
	int ret;

	stream->budget = RECORDS_AT_A_TIME;
	ret = stream->perf ? perf_buffer__consume(stream->perf) :
			     ring_buffer__consume(stream->ring);
	return ret < 0 && ret != -EAGAIN ? fail_sys(err, ret, "cannot read the records") : 0;
}

void event_stream_close(struct event_stream *stream)
{
	perf_buffer__free(take_ptr(stream->perf));
	ring_buffer__free(take_ptr(stream->ring));
}
