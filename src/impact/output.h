/* The result of "prog impact": a table, and one sentence that sums it up. */
#pragma once

#include "impact/impact.h"
#include "print/out.h"

enum impact_by {
	IMPACT_BY_PROG,
	IMPACT_BY_OWNER,
	IMPACT_BY_UNIT,
	IMPACT_BY_HOOK,
};

void impact_print(struct out *out, const struct impact *impact, enum impact_by by);
