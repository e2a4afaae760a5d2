/* The result of "prog bench". */
#pragma once

#include "bench/baseline.h"
#include "bench/workload.h"
#include "print/out.h"

/*
 * Prints the result, and warns on stderr about anything that makes it doubtful. BASELINE may be
 * NULL.
 */
void out_bench(struct out *out, const struct bench *bench, const struct baseline *baseline);

/* The same, for a benchmark with a command. */
void out_workload(struct out *out, const struct workload *workload);

/* The members that both results have. They are null if nothing was compared. */
void json_write_change(struct json_writer *writer, const struct change *change);
