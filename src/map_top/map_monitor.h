/*
 * "map top": every map's entries, memory, owner and programs.
 *
 * A struct map_monitor holds what is known, and map_monitor_update() refreshes it at a bounded
 * cost: the levels come from maps/map_levels.h, and the owners from attach/ownership.h. map_list.h
 * makes the table, entries_page.h the page that Enter opens, and map_top.h runs the loop.
 */
#pragma once

#include "attach/ownership.h"
#include "maps/map_levels.h"

struct map_use {
	uint64_t map_id;
	uint64_t user_id; /* a program that uses the map, or a map that holds it */
};

/* All zeroes is a monitor that has not been updated yet. */
struct map_monitor {
	struct map_levels levels;
	struct ownerships owners;
	double timestamp;
	char timestamp_json[32]; /* every row has it, and printing a double is slow */

	VEC(struct map_use) by_progs, by_maps; /* each is sorted by map_id */
	struct ids progs;		       /* those whose maps are known */
};

int map_monitor_update(struct map_monitor *monitor, struct error *err);

/* Appends the programs that use the map, or the map that holds it, in ascending order. */
void map_monitor_progs(const struct map_monitor *monitor, uint64_t map_id, struct ids *progs);

/* An inner map that has no owner of its own has that of the map that holds it. */
const struct ownership *map_monitor_owner(const struct map_monitor *monitor, uint64_t map_id);

void map_monitor_done(struct map_monitor *monitor);
