/* What "record" prints: as it comes, and at the end. */
#pragma once

#include "print/out.h"
#include "record/recording.h"

struct recording_listener out_record_listener(struct out *out);

/* In JSON, the counts go to stderr, so that every line on stdout is something that happened. */
void out_record_summary(struct out *out, const struct recording *recording);

void out_branches(struct out *out, const struct branches *branches,
		  const struct symbolizer *symbolizer);
