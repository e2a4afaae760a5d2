/*
 * What each function and variable of a source file refers to, as clang has parsed it. This reads
 * the unoptimised LLVM IR, in which every reference to a global is a name that starts with "@".
 */
#pragma once

#include <stdbool.h>

#include "base/alloc.h"

#define HOOK_SECTION "perfhook:"

/*
 * Each function body is marked with an inline assembly comment: this text and a number. The number
 * links a function in the IR to its body in the source.
 */
#define BODY_MARK "bpfgauge body "

struct piece {
	const char *at;
	size_t length;
};

enum side {
	SIDE_HOST,   /* the hooks, and all that they refer to */
	SIDE_KERNEL, /* the programs, likewise */
	N_SIDES
};

struct global {
	struct piece name, text;
	bool is_hook, is_program;
	long body; /* the number in its mark, or -1 */
	bool used[N_SIDES];
};

struct call_graph {
	struct global *at; /* sorted by name */
	size_t len, cap;
};

/* The graph points into IR. */
void call_graph_read(struct call_graph *graph, const char *ir);

/* Returns NULL if there is no such global. */
const struct global *call_graph_find(const struct call_graph *graph, struct piece name);

/* Orders by length, and then by bytes. */
int piece_compare(struct piece a, struct piece b);
