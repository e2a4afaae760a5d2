/* The tree of samples as a ranking: of lines, functions, helpers, programs or instructions. */
#pragma once

#include "hotspots/hotspots.h"

enum hot_by {
	HOT_BY_LINE,
	HOT_BY_FUNC,
	HOT_BY_HELPER,
	HOT_BY_PROG,
	HOT_BY_INSN,
};

struct hot_row {
	struct frame_source source;
	const char *helper; /* NULL for the program's own code */
	uint32_t insn;	    /* an estimate, where there is no line; or NONE */
	uint64_t samples, weight;
	double percent; /* NAN if the samples are too few */
};

struct hot_rows {
	struct hot_row *at;
	size_t len, cap;
};

/*
 * Fills ROWS, the hottest first. A line includes the samples of everything that it calls, so the
 * lines may add up to more than 100%.
 */
void hot_rows_rank(struct hot_rows *rows, const struct hotspots *hotspots, enum hot_by by);

/* Such as "firewall.c:31", or "insn ~17" where there is no line. The caller frees it. */
char *line_label(const struct image_line *line, uint32_t insn);
