/* A map, with the types of its entries. */
#pragma once

#include "kernel/prog.h"
#include "value/schema.h"

struct typed_map {
	struct map map;
	struct schema schema;
};

#define TYPED_MAP_INIT { .map = MAP_INIT }

/* Takes ownership of FD, as map_adopt() does. */
int typed_map_adopt(struct typed_map *typed, int fd, struct error *err);
int typed_map_open(struct typed_map *typed, const struct selector *selector, struct error *err);
int typed_map_open_to_write(struct typed_map *typed, const struct selector *selector,
			    struct error *err);
void typed_map_close(struct typed_map *typed);

/* The kind of object that the values of a program array or a map of maps refer to. */
static inline const struct object_kind *map_value_kind(const struct map *map)
{
	return map_is(map, MAP_OF_PROGS) ? &prog_kind : &map_kind;
}
