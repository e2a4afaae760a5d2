/*
 * Turns the probes' records into whole packets, in order of time. It holds one batch: what the
 * buffers contained when they were read. It needs no kernel.
 */
#pragma once

#include <stdint.h>

#include "base/alloc.h"
#include "skeleton/capture.h"

struct packet_queue {
	VEC(struct queued_packet {
		struct capture_record record;
		size_t offset; /* in BYTES */
	}) packets;
	VEC(unsigned char) bytes;

	/* For each CPU and slot, the last packet that came without its result. */
	VEC(struct early_packet {
		uint32_t size;
		unsigned char *bytes;
	}) early;
	uint64_t incomplete; /* results that came without their packet */
};

/* DATA is a struct capture_record, and any bytes that follow it. */
void packet_queue_add(struct packet_queue *queue, size_t cpu, const void *data, size_t size);

void packet_queue_sort(struct packet_queue *queue);

/* Forgets the whole packets. One that still waits for its result is kept. */
void packet_queue_clear(struct packet_queue *queue);

void packet_queue_done(struct packet_queue *queue);
