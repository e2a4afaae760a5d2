/*
 * What "prog bench" and "prog count" run a program on. This file has packets, which go through the
 * kernel's test run: one from a file, or a capture's. timed_command.h has the other kind of input,
 * a command under which the programs are attached.
 *
 * Call packets_read(), then packets_check() for each program, and packets_run() for each packet.
 */
#pragma once

#include <stdint.h>

#include "base/alloc.h"
#include "base/file.h"

/* libpcap's headers clash with the kernel's, so these are only declared. */
struct bpf_test_run_opts;
struct prog;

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
	bool given;	    /* by a file */
	struct blob context;
	uint64_t too_short, too_long; /* packets that the kernel refused */
};

struct packet_source {
	const char *path; /* may be NULL */
	bool is_capture;
};

/* CONTEXT may be NULL. With no source there is one empty packet, for a program that takes none. */
int packets_read(struct packets *packets, const struct packet_source *source, const char *context,
		 struct error *err);

/* Adds a packet, and returns a buffer for its SIZE bytes. */
unsigned char *packets_add(struct packets *packets, size_t size);

/* pcap or pcapng. A packet that was captured with no Ethernet header is given one. */
int packets_read_capture(struct packets *packets, const char *path, struct error *err);

/* Fails if PROG takes another kind of input. */
int packets_check(const struct packets *packets, const struct prog *prog, struct error *err);

#define OUTPUT_SIZE (512 << 10)

/* OUTPUT may be NULL. TEST gets the results, the time among them. Returns a bare negative errno. */
int packets_run(const struct packets *packets, const struct prog *prog, const struct packet *packet,
		void *output, struct bpf_test_run_opts *test);

/* Returns true, and counts the packet, if the result of its run says that it has a bad size. */
bool packets_note_refusal(struct packets *packets, const struct packet *packet, int result);

int fail_all_refused(const struct packets *packets, struct error *err);

/* Warns of the packets that were left out or cut. */
void packets_warn(const struct packets *packets);

void packets_done(struct packets *packets);
