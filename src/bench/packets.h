/* The packets that a benchmark runs on: one from a file, or a capture's. */
#pragma once

#include <stdint.h>

#include "base/alloc.h"
#include "base/error.h"

#define MAX_PACKETS 200000
#define MAX_PACKET_BYTES (256 << 20)

struct packets {
	VEC(struct packet {
		size_t offset;
		uint32_t size;
		uint32_t number; /* in the capture, from 1 */
	}) all;
	VEC(unsigned char) bytes;
	uint64_t truncated; /* by the capture's snapshot length */
	bool has_more;	    /* the capture exceeds the limits above */
};

/* Adds a packet, and returns a buffer for its SIZE bytes. */
unsigned char *packets_add(struct packets *packets, size_t size);

/* pcap or pcapng. A packet that was captured with no Ethernet header is given one. */
int packets_read_capture(struct packets *packets, const char *path, struct error *err);

bool looks_like_capture(const void *bytes, size_t size);

void packets_done(struct packets *packets);
