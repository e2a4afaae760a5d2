/*
 * Exact costs of an object's programs, which "prog count" and "prog verify" both report. Each has a
 * number for every instruction: how often it ran, or how often the verifier visited it.
 *
 * The command fills a struct object_costs for each object. This directory does the rest.
 * costs_compare() pairs the programs of two objects, rows.h adds the numbers up by program,
 * function or line, and output.h prints those rows or writes a call tree.
 */
#pragma once

#include "object/linked_code.h"
#include "symbols/inlines.h"

/* The code of one program: that which was run, or one that it tail-called. */
struct cost_part {
	const struct linked_code *code;
	uint64_t total;
	uint64_t *each; /* for each position in the code; NULL if only the total is known */
};

struct program_cost {
	const char *name;
	uint64_t runs;	     /* the totals are divided by this; with 0 the cost is unknown */
	bool is_partial;     /* it was cut short, so it has no change in percent */
	bool is_tail_called; /* it is also a part of other programs, which have its rows */
	VEC(struct cost_part) parts;
	const struct program_cost *other; /* its partner in the other object, or NULL */
};

struct object_costs {
	const char *path;
	struct inlines inlines;
	VEC(struct program_cost) programs;
};

/* One object, or an old and a new one. */
struct costs {
	struct object_costs objects[2];
	size_t count;
};

uint64_t program_cost_total(const struct program_cost *program);

/* For each run; NAN if it is unknown. */
double program_cost_value(const struct program_cost *program);

/* Of a program of the new object, against its partner; NAN if either cost is unknown. */
double program_cost_change(const struct program_cost *program);

/*
 * Pairs the programs by name, or whatever their names if each object has just one. Warns of those
 * that cannot be compared.
 */
void costs_compare(struct costs *costs);

/*
 * An old program whose cost cannot be followed into the new object, or NULL. Either its partner has
 * no figure, or it has no partner and may have been renamed.
 */
const struct program_cost *costs_lost(const struct costs *costs);

/* The program that grew most, or NULL if none could be compared. */
const struct program_cost *costs_worst(const struct costs *costs);

/* Reads each object's DWARF, and warns of an object that lacks that or its source lines. */
void costs_read_sources(struct costs *costs);

void costs_done(struct costs *costs);
