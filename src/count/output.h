/* The result of counting, in each of its forms. */
#pragma once

#include "costs/output.h"
#include "count/count.h"

extern const struct cost_names count_names;

/* Tables, or JSON. */
void out_count(struct out *out, const struct count *count, enum cost_by by);

/* The coverage of every program that was loaded, whether it ran or not. */
void count_write_lcov(const struct count *count, FILE *file);
