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
	bool one_cpu; /* read only the CPU below, through the map slot INDEX */
	int cpu, index;
	/* For each CPU, or 0. With a size, only a buffer that is a quarter full wakes the reader.
	 */
	size_t buffer_size;

	struct perf_buffer *perf;
	struct ring_buffer *ring;
	unsigned int budget;
};

int event_stream_open(struct event_stream *stream, const struct map *map, struct error *err);

/* Returns a descriptor that is readable when records are pending. */
int event_stream_fd(const struct event_stream *stream);

/*
 * Delivers the pending records. For a ring buffer the number per call is limited, so that it
 * returns even if records keep coming.
 */
int event_stream_drain(struct event_stream *stream, struct error *err);

void event_stream_close(struct event_stream *stream);
