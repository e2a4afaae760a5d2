/* Compiling a BTF type into a layout. */
#pragma once

#include <bpf/btf.h>

#include "value/layout.h"

/* A part that cannot be made sense of becomes plain bytes. The layout does not refer to BTF. */
void layout_from_btf(struct layout *layout, const struct btf *btf, uint32_t type_id);
