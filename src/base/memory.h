/* How much memory the machine can spare for us. */
#pragma once

#include <stdint.h>

#include "base/error.h"

/* Smaller amounts are not worth reading /proc for. */
#define MEMORY_WORTH_CHECKING (8 << 20)

/*
 * Fails if BYTES is more than half of what is available: on the machine, or under the limit of our
 * cgroup or of one above it. WHAT is the subject of the message, such as "the histograms".
 */
int memory_check(uint64_t bytes, const char *what, struct error *err);
