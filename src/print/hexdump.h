/* A packet's bytes: a hex dump in bpftool's layout, or an array of numbers. */
#pragma once

#include "print/out.h"

void out_hexdump(struct out *out, const char *key, const void *data, size_t size);
