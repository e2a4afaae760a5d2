/* The ring of records that the kernel writes for a perf event. */
#pragma once

#include <linux/perf_event.h>
#include <stddef.h>
#include <stdint.h>

struct perf_ring {
	struct perf_event_mmap_page *page;
	size_t mapped;
	uint64_t head, tail; /* what is between them is ours to read */
};

/* Room for a record that wraps around the ring's end. */
struct whole_record {
	uint64_t words[(UINT16_MAX + 1) / sizeof(uint64_t)];
};

/*
 * Maps the ring buffer of the event FD, and adds FD to *EPOLL. If *EPOLL is negative, an epoll
 * instance is created first.
 */
int perf_ring_map(struct perf_ring *ring, int fd, size_t bytes, int *epoll);
void perf_ring_unmap(struct perf_ring *ring);

/* Clears the pending wake-ups of EPOLL. Call it before reading the rings. */
void perf_rings_acknowledge(int epoll);

/* Moves the head to what the kernel has written by now. */
void perf_ring_refresh(struct perf_ring *ring);

/* The record at the tail, or NULL. It is valid until perf_ring_pop(). */
const struct perf_event_header *perf_ring_peek(const struct perf_ring *ring,
					       struct whole_record *room);
void perf_ring_pop(struct perf_ring *ring, const struct perf_event_header *record);
