/* The output of "record": live output during the recording, and a summary at the end. */
#pragma once

#include "print/out.h"
#include "record/recording.h"

struct recording_listener out_record_listener(struct out *out);

/* With JSON, the counts go to stderr, so that stdout contains only records. */
void out_record_summary(struct out *out, const struct recording *recording);

void out_branches(struct out *out, const struct branches *branches,
		  const struct symbolizer *symbolizer);
