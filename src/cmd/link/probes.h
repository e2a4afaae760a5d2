/* The fields of links to perf events, and of links to many probes at once. */
#pragma once

#include "kernel/link.h"
#include "print/out.h"

void show_perf_event(struct out *out, const struct link *link);
int show_multi_probes(struct out *out, int fd, const struct link *link, struct error *err);

/*
 * Shows a number that kernels before VERSION leave 0, and which is null there. Plain output leaves
 * out a 0.
 */
void show_since(struct out *out, const char *key, const char *format, uint64_t value, long version);
