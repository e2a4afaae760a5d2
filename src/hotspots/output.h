/* The result of sampling, in each of its forms. */
#pragma once

#include "hotspots/hot_rows.h"
#include "print/out.h"

/* A table, or JSON. */
void out_hotspots(struct out *out, const struct hotspots *hotspots, enum hot_by by);

/* Such as "firewall.c:31", or "insn ~17" where there is no line. The caller frees it. */
char *line_label(const struct image_line *line, uint32_t insn);

/* Why the shares are missing or in doubt, or NULL. The caller frees it. */
char *hotspots_caveat(const struct hotspots *hotspots);

/* BY sets how far down the stacks go. */
void write_folded(FILE *file, const struct hotspots *hotspots, enum hot_by by);
void write_flame_graph(FILE *file, const struct hotspots *hotspots, enum hot_by by);

void write_pprof(FILE *file, const struct hotspots *hotspots, enum hot_by by);
