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

/* From here on, what goes to OUT goes into the draft. */
void deferred_output_start(struct deferred_output *deferred, struct out *out);

/* In JSON, a gap follows a member of an object. */
void deferred_output_leave_gap(struct deferred_output *deferred, uint32_t id);

/* Prints the draft, with what FILL writes for each gap. */
void deferred_output_finish(struct deferred_output *deferred,
			    void (*fill)(struct out *out, uint32_t id, void *context),
			    void *context);
