/* The result of "prog bench". */
#pragma once

#include "bench/baseline.h"
#include "print/out.h"

/* BASELINE may be NULL. What casts doubt on the result goes to stderr too. */
void out_bench(struct out *out, const struct bench *bench, const struct baseline *baseline);
