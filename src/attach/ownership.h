/*
 * Whose each program is, and where it is attached.
 *
 * A program's owner is the process that holds it, its link or its perf event. If there is none, it
 * is the program's pin, or else its device, cgroup or struct_ops. A program that is reached only by
 * tail calls has the owner of the chain. A map has the owner of the first program that uses it, or
 * else the process that holds it, or else its pin.
 */
#pragma once

#include "attach/attachments.h"

/* What is unknown is NULL. */
struct ownership {
	uint64_t id;
	pid_t pid; /* if the owner is a process; otherwise 0 */
	char *owner, *unit;
	char *hook; /* a list of the program's attachments */
};

struct ownership_list {
	struct ownership *at; /* by id */
	size_t len, cap;
};

/* All zeroes is a set that has not been updated yet. */
struct ownerships {
	bool with_maps; /* set by the caller */
	struct ownership_list progs, maps;
	struct attachments attachments;

	uint64_t found_at, search_time; /* in ns */
	uint32_t newest_prog, newest_map;
	bool warned;
};

/*
 * Searches again if the last search is old, or if a program or map has been made since. Searching
 * is slow, so it is held to a small share of the time.
 */
int ownerships_update(struct ownerships *set, struct error *err);

/* Warns, once, of the processes and attachments that the search could not see. */
void ownerships_warn(struct ownerships *set);

/* It never returns NULL. */
const struct ownership *ownership_of(const struct ownership_list *list, uint64_t id);

void ownerships_done(struct ownerships *set);
