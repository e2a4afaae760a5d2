/* Copying one map's entries into another, by field name. */
#pragma once

#include "base/progress.h"
#include "maps/typed_map.h"
#include "value/reshape.h"

int copy_entries(const struct typed_map *from, const struct typed_map *to,
		 const struct field_edits *edits, struct progress *progress, struct error *err);
