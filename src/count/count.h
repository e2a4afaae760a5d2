/*
 * "prog count": how many instructions a program runs, exactly and with no PMU.
 *
 * As libbpf loads each program, counted_object.h puts a copy in its place that has a counter in
 * every basic block. blocks.h finds the blocks, registers.h the registers that a counter may use,
 * and rewrite.h makes the copy. count_run() then runs the copies on packets or under a command, and
 * results.h multiplies the counters out into costs (costs/costs.h), which output.h prints.
 *
 * Set the first fields of a zeroed struct count, call count_run(), and at the end count_close().
 */
#pragma once

#include "count/results.h"
#include "input/packets.h"
#include "object/setup.h"

struct count {
	struct object_spec specs[2];
	const struct object_setup *setup;
	struct packets packets;
	char *const *command; /* instead of the packets, or NULL */
	struct costs costs;   /* set its count */

	struct count_side sides[2];
};

int count_run(struct count *count, struct error *err);

/* Fails, with the first reason, if a program could not be counted. */
int count_check_whole(const struct count *count, struct error *err);

void count_close(struct count *count);
