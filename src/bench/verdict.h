/* From the rounds of a benchmark to its figures and its verdict. Pure arithmetic. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* What is unknown is NAN. */
struct estimate {
	double mean;
	double error;  /* half its 99% interval */
	double spread; /* the standard deviation of one round */
	double doubt;  /* how far the mean of all rounds is from MEAN */
};

/*
 * Leaves out the highest and the lowest fifth, where the rounds that met a stall of the machine
 * are. If those rounds move the mean by more than chance would, the slow runs are the program's
 * own, and this is the mean of all the rounds.
 */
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

/* A change of less than this share is no change, unless a gate asks for less. */
#define USUAL_RESOLUTION 0.02

/* Neither is a change of less than this: where code lies in memory does as much. */
#define LEAST_NS 0.3

/* DIFFERENCE is the second's time less the FIRST's. RESOLUTION is a share, as above. */
struct change change_of(const struct estimate *first, const struct estimate *difference,
			double resolution);

/* A program's own cost, and the overhead that was taken off it. */
struct timing {
	struct estimate own;
	double overhead;
};

/* For figures from two runs, between which the machine's speed may have changed. */
struct change change_since(const struct timing *then, const struct timing *now, double resolution);

/* Would more rounds tell nothing new? */
bool is_tight(const struct estimate *estimate, double of_ns, double resolution);

bool change_exceeds(const struct change *change, double gate_percent);
