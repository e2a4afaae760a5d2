/* The result of sampling, in each of its forms. */
#pragma once

#include "attach/ownership.h"
#include "hotspots/hot_rows.h"
#include "print/out.h"

/* A table, or JSON. */
void out_hotspots(struct out *out, const struct hotspots *hotspots, const struct ownerships *owners,
		  enum hot_by by);

/* Why the shares are missing or in doubt, or NULL. The caller frees it. */
char *hotspots_caveat(const struct hotspots *hotspots);

/* Writes the samples with one of call_tree.h's writers. BY sets how far down the tree goes. */
void hotspots_write(const struct hotspots *hotspots, enum hot_by by, call_tree_writer write,
		    FILE *file);
