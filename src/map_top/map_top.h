/* Runs "map top": full-screen on a terminal, and otherwise a report for each period. */
#pragma once

#include "map_top/map_list.h"

struct map_top_opts {
	uint64_t interval, periods;
	enum map_top_by by;
};

int map_top_run(const struct map_top_opts *opts, struct out *out, struct error *err);
