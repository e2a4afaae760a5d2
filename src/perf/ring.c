#include "perf/ring.h"

#include <errno.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>

#include "base/alloc.h"

int perf_ring_map(struct perf_ring *ring, int fd, size_t bytes, int *epoll)
{
	size_t mapped = getpagesize() + bytes;
	/* Edge-triggered, or the event of a CPU that went offline would always be ready. */
	struct epoll_event wakes = { .events = EPOLLIN | EPOLLET };
	void *memory;

	if (*epoll < 0 && (*epoll = epoll_create1(EPOLL_CLOEXEC)) < 0)
		return -errno;
	memory = mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (memory == MAP_FAILED)
		return -errno;
	*ring = (struct perf_ring){ .page = memory, .mapped = mapped };
	return epoll_ctl(*epoll, EPOLL_CTL_ADD, fd, &wakes) ? -errno : 0;
}

void perf_ring_unmap(struct perf_ring *ring)
{
	if (ring->page)
		munmap(take_ptr(ring->page), ring->mapped);
}

void perf_rings_acknowledge(int epoll)
{
	struct epoll_event ready[64];

	while (epoll_wait(epoll, ready, ARRAY_SIZE(ready), 0) == ARRAY_SIZE(ready))
		;
}

void perf_ring_refresh(struct perf_ring *ring)
{
	ring->head = __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE);
}

const struct perf_event_header *perf_ring_peek(const struct perf_ring *ring,
					       struct whole_record *room)
{
	const char *data = (const char *)ring->page + ring->page->data_offset;
	uint64_t size = ring->page->data_size, before_end = size - ring->tail % size;
	const struct perf_event_header *record = (const void *)(data + ring->tail % size);

	if (ring->tail >= ring->head)
		return NULL;
	if (record->size <= before_end)
		return record;
	memcpy(mempcpy(room, record, before_end), data, record->size - before_end);
	return (const void *)room;
}

void perf_ring_pop(struct perf_ring *ring, const struct perf_event_header *record)
{
	ring->tail += record->size;
	__atomic_store_n(&ring->page->data_tail, ring->tail, __ATOMIC_RELEASE);
}
