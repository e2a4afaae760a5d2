/*
 * Where samples land within programs: a tree of their call chains, whose size time does not add to.
 */
#pragma once

#include "base/keyset.h"
#include "hotspots/run_watch.h"
#include "perf/cpus.h"
#include "perf/session.h"
#include "print/call_tree.h"
#include "symbols/code_map.h"

/* With fewer samples, a share of a half would be uncertain by more than ten points. */
#define ENOUGH_SAMPLES 100

struct call {
	uint32_t caller; /* NONE at a program's entry */
	struct frame frame;
};

struct hotspots {
	struct pmus pmus;
	struct cpus_watch cpus;
	struct perf_session session;
	struct code_map code;
	const char *event;
	uint64_t hz;
	bool everything;
	struct ids wanted; /* otherwise */
	uint64_t next_chain_scan;
	struct run_watch runs;
	struct ids unseen; /* at the end: programs that ran and got no sample */

	struct keyset calls;
	VEC(struct call_count) counts; /* for each call: the samples that end there */
	struct call_count total;
	uint64_t elsewhere, unresolved;
	uint64_t began, ended;
};

#define HOTSPOTS_INIT { .session = PERF_SESSION_INIT, .runs = RUN_WATCH_INIT }

/*
 * Starts sampling PROGS and what they reach by tail calls; or if that is NULL, every program that
 * comes. A NULL EVENT and an HZ of 0 are the usual ones.
 */
int hotspots_start(struct hotspots *hotspots, struct progs *progs, const char *event, uint64_t hz,
		   struct error *err);

/* Takes in the samples that wait. Call it again by hotspots_next_drain(). */
int hotspots_drain(struct hotspots *hotspots, struct error *err);
uint64_t hotspots_next_drain(const struct hotspots *hotspots);

int hotspots_stop(struct hotspots *hotspots, struct error *err);
void hotspots_close(struct hotspots *hotspots);

static inline const struct call *hotspots_call(const struct hotspots *hotspots, size_t number)
{
	return keyset_key(&hotspots->calls, number);
}

/* What a frame stands for. The image and the line are NULL where it has none. */
struct frame_source {
	const struct image *image;
	const char *func;
	const struct image_line *line;
};

struct frame_source hotspots_frame_source(const struct hotspots *hotspots,
					  const struct frame *frame);
