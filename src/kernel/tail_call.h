/* Which programs make tail calls, and which are reached by them. */
#pragma once

#include "kernel/prog.h"

/* Appends the id of every program that is in a program array. */
int tail_call_targets(struct ids *ids, struct error *err);

/* Appends the programs that those in PROGS can reach by tail calls. */
int progs_add_chains(struct progs *progs, struct error *err);

/*
 * Returns 1 for any program that uses a program array, since its instructions may be hidden from
 * us. Returns 0 if it uses none, and fails if a map cannot be read.
 */
int prog_makes_tail_calls(const struct prog *prog, struct error *err);

/*
 * The kernel empties a program array when its last pin or descriptor goes. True if this one has
 * entries, and we find no pin and no other process that holds it.
 */
bool prog_array_empties_on_exit(int fd);
