/* The result of "map errors": a table or JSON, and warnings of what could not be seen. */
#pragma once

#include "map_errors/map_errors.h"
#include "print/out.h"

void out_map_errors(struct out *out, const struct map_errors *errors);
