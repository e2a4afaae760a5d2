/* The time that programs spend in the callbacks of timers and work queues, from samples. */
#pragma once

#include "symbols/code_map.h"

struct callback_sampler {
	struct ids progs;
	VEC(uint64_t) ns; /* for each of those, since it was last taken */
	bool works;
	struct pmus pmus;
	struct sampler sampler;
	struct code_map code;
};

#define CALLBACK_SAMPLER_INIT { .sampler = SAMPLER_INIT }

/* From now on it samples PROGS, and no others. If it fails, it is not tried again for the same
 * ones. */
int callback_sampler_set(struct callback_sampler *callbacks, const struct ids *progs,
			 struct error *err);

void callback_sampler_enable(struct callback_sampler *callbacks, bool on);

/* Call it at least once a second. */
void callback_sampler_drain(struct callback_sampler *callbacks);

/* The program's estimated time since the last call, in ns; or NAN if it was not sampled. */
double callback_sampler_take(struct callback_sampler *callbacks, uint32_t prog_id);

void callback_sampler_close(struct callback_sampler *callbacks);
