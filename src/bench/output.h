/* The result of "prog bench". */
#pragma once

#include "bench/baseline.h"
#include "print/out.h"

/*
 * Prints the result, and warns on stderr about anything that makes it doubtful. BASELINE may be
 * NULL.
 */
void out_bench(struct out *out, const struct bench *bench, const struct baseline *baseline);
