/* Output that waits in memory, with gaps for fields that are not known yet. */
#pragma once

#include "base/alloc.h"
#include "print/out.h"

struct gap {
	size_t offset;
	unsigned int depth; /* in the JSON */
	uint32_t id;
};

struct deferred_output {
	struct out *out;
	FILE *destination;
	char *text;
	size_t size;
	VEC(struct gap) gaps;
};

/* From this call on, output to OUT is buffered in memory. */
void deferred_output_start(struct deferred_output *deferred, struct out *out);

/* Leaves a gap to be filled later. In JSON, it must follow a member of an object. */
void deferred_output_leave_gap(struct deferred_output *deferred, uint32_t id);

/* Prints the buffered output, and calls FILL to write the contents of each gap. */
void deferred_output_finish(struct deferred_output *deferred,
			    void (*fill)(struct out *out, uint32_t id, void *context),
			    void *context);
