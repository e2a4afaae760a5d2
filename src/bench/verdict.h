/* From the rounds of a benchmark to its figures and its verdict. Pure arithmetic. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* What is unknown is NAN. */
struct estimate {
	double mean;
	double error;  /* half its 99% interval */
	double spread; /* the standard deviation of one round */
};

/* Leaves out the highest and the lowest fifth, where the rounds that met a stall are. */
struct estimate estimate_of(const double *rounds, size_t count);

enum verdict {
	VERDICT_NONE,
	VERDICT_SAME,
	VERDICT_FASTER,
	VERDICT_SLOWER,
	VERDICT_INCONCLUSIVE
};

extern const char *const verdict_names[];

struct change {
	double ns, ns_error;
	double percent, percent_error; /* NAN if the first cannot be told from an empty program */
	enum verdict verdict;
};

/* DIFFERENCE is the second's time less the FIRST's. */
struct change change_of(const struct estimate *first, const struct estimate *difference);

/* A program's own cost, and the overhead that was taken off it. */
struct timing {
	struct estimate own;
	double overhead;
};

/* For figures from two runs, between which the machine's speed may have changed. */
struct change change_since(const struct timing *then, const struct timing *now);

/* Would more rounds tell nothing new? */
bool is_tight(const struct estimate *estimate, double of_ns);

bool change_exceeds(const struct change *change, double gate_percent);
