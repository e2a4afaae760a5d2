/* Drawing the distribution of a metric over single runs. */
#pragma once

#include "print/out.h"
#include "profile/tally.h"

void out_histogram(struct out *out, const struct figures *figures);
