/* Which programs make tail calls, and which are reached by them. */
#pragma once

#include "kernel/prog.h"

/* Appends the id of every program that stands in a program array. */
void tail_call_targets(struct ids *ids);

/* Appends the programs that those in PROGS can reach by tail calls. */
void progs_add_chains(struct progs *progs);

/* True of any program that holds a program array: its instructions may be hidden from us. */
bool prog_makes_tail_calls(const struct prog *prog);
