/* Compiling a BTF type into a layout. */
#pragma once

#include <bpf/btf.h>

#include "value/layout.h"

/*
 * Any part that cannot be interpreted becomes plain bytes. The layout keeps no pointers into BTF.
 */
void layout_from_btf(struct layout *layout, const struct btf *btf, uint32_t type_id);
