/* Turns a benchmark's rounds into its figures and its verdict. It needs no kernel. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* What is unknown is NAN. */
struct estimate {
	double mean;
	double error;  /* half its 99% interval */
	double spread; /* the standard deviation of one round */
	double doubt;  /* how far the mean of all runs is from MEAN */
};

/* One round's mean, of all its runs and with the machine's stalls taken out. */
struct sample {
	double all, steady;
};

struct samples {
	struct sample *at;
	size_t len, cap;
};

/*
 * A stall is a run that is far slower than the slowest of the others, and rare. It counts in STEADY
 * only up to that limit. This sorts the RUNS, which are in ns.
 */
struct sample sample_of_runs(double *runs, size_t count);

static inline struct sample sample_minus(struct sample a, struct sample b)
{
	return (struct sample){ .all = a.all - b.all, .steady = a.steady - b.steady };
}

/*
 * Returns the mean of the steady figures, without the highest and lowest fifth of the rounds. If
 * what that leaves out moves the mean by more than chance would, the program itself causes the slow
 * runs, and the mean of all runs is returned.
 */
struct estimate estimate_of(const struct samples *rounds);

/*
 * The DIFFERENCE of paired rounds is more precise than either side, and leaves out other rounds.
 * This moves the larger side's mean so that SECOND minus FIRST is that difference.
 */
void estimates_reconcile(struct estimate *first, struct estimate *second,
			 const struct estimate *difference);

/*
 * A program that cannot be reloaded gains or loses the same time by its address in every round.
 * This widens the interval of a DIFFERENCE for FIXED such programs. Each of the PAIRS is the
 * difference of two new copies of an empty program, which shows how much an address can matter.
 */
void estimate_add_placement(struct estimate *difference, const struct samples *pairs, size_t fixed);

enum verdict {
	VERDICT_NONE,
	VERDICT_SAME,
	VERDICT_FASTER,
	VERDICT_SLOWER,
	VERDICT_INCONCLUSIVE
};

extern const char *const verdict_names[];

struct change {
	double ns;
	/* NAN if the first target is indistinguishable from an empty program. */
	double percent, percent_error;
	enum verdict verdict;
};

/* A relative change below this counts as no change, unless a gate sets a smaller limit. */
#define DEFAULT_RESOLUTION 0.02

/* A change below this many ns also counts as none: code placement alone can cause it. */
#define MIN_CHANGE_NS 0.3

/*
 * DIFFERENCE is the second target's time minus the first's. RESOLUTION is a fraction, like
 * DEFAULT_RESOLUTION.
 */
struct change change_of(const struct estimate *first, const struct estimate *difference,
			double resolution);

/* A program's own cost, and the overhead that was taken off it. */
struct timing {
	struct estimate own;
	double overhead;
};

/* For figures from two runs, between which the machine's speed may have changed. */
struct change change_since(const struct timing *then, const struct timing *now, double resolution);

/* True if the estimate is precise enough that more rounds would add nothing. */
bool is_precise_enough(const struct estimate *estimate, double of_ns, double resolution);

bool change_exceeds(const struct change *change, double gate_percent);
