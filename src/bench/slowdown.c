#include "bench/slowdown.h"

#include <math.h>

#include "base/alloc.h"

/* A single object's slowdown is precise if its interval is within this share of it. */
#define SHARE_OF_SLOWDOWN 0.05

enum clock {
	CPU,
	WALL
};

/* The estimate of a time minus that of another condition in the same round, or of nothing. */
static struct estimate paired(const struct command_rounds *rounds, enum clock clock,
			      enum condition condition, enum condition minus)
{
	auto_vec struct samples values = {};

	vec_each(round, rounds) {
		const double *ns = clock == CPU ? round->cpu_ns : round->wall_ns;
		double value = ns[condition] - (minus == N_CONDITIONS ? 0 : ns[minus]);

		*vec_add(&values) = (struct sample){ .all = value, .steady = value };
	}
	return estimate_of(&values);
}

static bool compare(struct slowdowns *slowdowns, const struct command_rounds *rounds,
		    double resolution)
{
	struct estimate difference = paired(rounds, CPU, WITH_SECOND, WITH_FIRST);
	struct estimate first = {};

	estimates_reconcile(&slowdowns->objects[0].cpu, &slowdowns->objects[1].cpu, &difference);
	first.mean = slowdowns->cpu.mean + slowdowns->objects[0].cpu.mean;
	slowdowns->change = change_of(&first, &difference, resolution);
	return is_precise_enough(&difference, first.mean, resolution);
}

void slowdowns_of(struct slowdowns *slowdowns, const struct command_rounds *rounds,
		  size_t n_objects, double resolution)
{
	const struct estimate *first = &slowdowns->objects[0].cpu;

	*slowdowns = (struct slowdowns){ .cpu = paired(rounds, CPU, WITH_NOTHING, N_CONDITIONS),
					 .wall = paired(rounds, WALL, WITH_NOTHING, N_CONDITIONS) };
	for (size_t i = 0; i < n_objects; i++) {
		enum condition real = condition_of(i, false), empty = condition_of(i, true);

		slowdowns->objects[i] =
			(struct slowdown){ .cpu = paired(rounds, CPU, real, WITH_NOTHING),
					   .wall = paired(rounds, WALL, real, WITH_NOTHING),
					   .hooks = paired(rounds, CPU, empty, WITH_NOTHING),
					   .programs = paired(rounds, CPU, real, empty) };
	}
	if (n_objects == 2)
		slowdowns->precise = compare(slowdowns, rounds, resolution);
	else
		slowdowns->precise = first->error <= SHARE_OF_SLOWDOWN * fabs(first->mean) ||
				     is_precise_enough(first, slowdowns->cpu.mean, resolution);
	for (size_t i = 0; i < n_objects; i++) {
		struct slowdown *each = &slowdowns->objects[i];

		each->programs.mean = each->cpu.mean - each->hooks.mean;
	}
}
