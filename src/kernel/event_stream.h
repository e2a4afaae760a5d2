/* The records that programs send through a perf event array or a ring buffer. */
#pragma once

#include <linux/perf_event.h>

#include "base/clock.h"
#include "kernel/map.h"

/* A program may send without waking the reader, so look at least this often. */
#define EVENT_STREAM_POLL (200 * MILLISECOND)

struct stream_record {
	uint32_t type; /* PERF_RECORD_SAMPLE or PERF_RECORD_LOST; 0 from a ring buffer */
	int cpu, index;
	uint64_t time;
	const unsigned char *data;
	size_t size;
	uint64_t lost_id, lost;
};

struct event_stream {
	void (*deliver)(void *context, const struct stream_record *record);
	void *context;
	bool one_cpu; /* only CPU, in the slot INDEX */
	int cpu, index;

	struct perf_buffer *perf;
	struct ring_buffer *ring;
	unsigned int budget;
};

int event_stream_open(struct event_stream *stream, const struct map *map, struct error *err);

/* Readable when records wait. */
int event_stream_fd(const struct event_stream *stream);

/* Delivers those that wait, or a good many of them if they never stop coming. */
int event_stream_drain(struct event_stream *stream, struct error *err);

void event_stream_close(struct event_stream *stream);
