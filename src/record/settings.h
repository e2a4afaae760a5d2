/* The terms that fill a loaded object's maps. */
#pragma once

#include "object/object_file.h"
#include "perf/pmu.h"
#include "record/terms.h"

/* Applies a TERM_MAP_VALUE or a TERM_MAP_EVENT. */
int map_term_apply(const struct object_file *file, const struct term *term, const struct pmus *pmus,
		   struct error *err);
