/* The result of verifying, as tables or JSON. */
#pragma once

#include "costs/output.h"
#include "verify/verify.h"

extern const struct cost_names verify_names;

void out_verify(struct out *out, const struct verify *verify, enum cost_by by);

/* Says which programs' visits are only lower bounds, or returns NULL. The caller frees it. */
char *verify_caveat(const struct verify *verify);
