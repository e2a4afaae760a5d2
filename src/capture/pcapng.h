/*
 * Writes pcapng, which libpcap reads but cannot write. A packet's return value is in its verdict
 * option and, with the run's duration, in its comment. Errors are left in the stream's error flag.
 */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "skeleton/capture.h"

struct pcapng {
	FILE *file;
	const char *prog_name;
	uint32_t prog_type;
	uint64_t clock_offset; /* from a record's time to the time since 1970, in ns */

	/* For Ethernet and for raw IP: the number of the interface from 1, or 0 before its first
	 * packet. */
	uint32_t interfaces[2], n_interfaces;
	uint64_t size; /* in bytes, so far */
};

void pcapng_start(struct pcapng *pcapng);
void pcapng_add(struct pcapng *pcapng, const struct capture_record *record, const void *bytes);
void pcapng_finish(struct pcapng *pcapng);
