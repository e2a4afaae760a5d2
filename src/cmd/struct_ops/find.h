/* The maps that hold a struct of operations, such as a TCP congestion control. */
#pragma once

#include "cli/command.h"
#include "kernel/btf.h"
#include "kernel/map.h"

struct ops_maps {
	VEC(struct map) all;
	struct btf *kernel;
};

/* Opens the matches, or with BY_NOTHING all that there are. */
int ops_maps_open(struct ops_maps *maps, const struct selector *selector, struct error *err);
void ops_maps_close(struct ops_maps *maps);

/* The kernel's type for the map's value, and the name of the struct in it. */
const char *ops_value_name(const struct ops_maps *maps, const struct map *map);
const char *ops_struct_name(const struct ops_maps *maps, const struct map *map);
