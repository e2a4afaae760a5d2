/*
 * "prog hotspots": which lines, functions and helpers of a program the samples land in.
 *
 * A perf session (perf/session.h) samples kernel call chains, and a code map (symbols/code_map.h)
 * turns each into frames with source lines. Samples are merged into a call tree, so memory does not
 * grow with the duration. hot_rows.h ranks that tree, and output.h prints it. run_watch.h finds
 * tracing programs that ran, so that those with no samples can be reported.
 *
 * Start from HOTSPOTS_INIT. Call hotspots_start(), then hotspots_drain() repeatedly, then
 * hotspots_stop(). The struct owns the session, the code map and the tree. Ranked rows point into
 * it, so use them before hotspots_close().
 */
#pragma once

#include "base/keyset.h"
#include "hotspots/inlined.h"
#include "hotspots/run_watch.h"
#include "perf/cpus.h"
#include "perf/session.h"
#include "print/call_tree.h"
#include "symbols/code_map.h"

struct call {
	uint32_t caller; /* NONE at a program's entry */
	struct frame frame;
};

struct hotspots {
	struct pmus pmus;
	struct cpus_watch cpus;
	struct perf_session session;
	struct code_map code;
	struct inlined_lines inlined; /* to use it, open its source before hotspots_start() */
	const char *event;
	uint64_t hz;
	bool everything;
	struct ids wanted; /* the programs to keep samples of, unless EVERYTHING is set */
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
 * Starts sampling PROGS and the programs that they reach by tail calls. If PROGS is NULL, it
 * samples every program, including those loaded later. A NULL EVENT means cycles, or else
 * cpu-clock. An HZ of 0 means the default frequency.
 */
int hotspots_start(struct hotspots *hotspots, struct progs *progs, const char *event, uint64_t hz,
		   struct error *err);

/* Processes the pending samples. Call it again no later than hotspots_next_drain(), in ns. */
int hotspots_drain(struct hotspots *hotspots, struct error *err);
uint64_t hotspots_next_drain(const struct hotspots *hotspots);

int hotspots_stop(struct hotspots *hotspots, struct error *err);
void hotspots_close(struct hotspots *hotspots);

static inline const struct call *hotspots_call(const struct hotspots *hotspots, size_t number)
{
	return keyset_key(&hotspots->calls, number);
}

/* The program, function and source line of a frame. IMAGE and LINE are NULL if it has none. */
struct frame_source {
	const struct image *image;
	const char *func; /* the innermost, which may be inlined */
	const struct inlined_call *inlined;
	const struct image_line *line;
};

struct frame_source hotspots_frame_source(const struct hotspots *hotspots,
					  const struct frame *frame);
