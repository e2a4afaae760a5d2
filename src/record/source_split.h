/*
 * One source file holds BPF programs and hooks. Each half is compiled for its own target from the
 * preprocessed text, less the bodies of the functions that it does not use, so that hooks get the
 * host's types and calling convention.
 *
 * This file only finds where the declarations and their bodies are. clang's own parse says which of
 * them each half uses: see call_graph.h.
 */
#pragma once

#include "record/call_graph.h"

/* A declaration at file scope. */
struct declaration {
	struct piece name, section;
	struct piece body;     /* of a function, with its braces */
	struct piece constant; /* the "const" of a "const volatile" variable */
	struct piece storage;  /* its "static" */
	size_t first; /* of the declarations that commas join, which has that word for all */
	bool is_function, is_hook;
	bool is_shared; /* both halves use a variable among those */
	bool used[N_SIDES];
};

struct source_split {
	const char *text;
	VEC(struct declaration) declarations;
	VEC(struct declaration *) by_name;
};

/* At first only the hooks count as used. */
void source_split_find(struct source_split *split, const char *preprocessed);
void source_split_done(struct source_split *split);

/* Marks what GRAPH says is used. Returns true if the host uses a body that it did not before. */
bool source_split_learn(struct source_split *split, const struct call_graph *graph);

enum split_part {
	SPLIT_MARKED, /* the whole file, with a mark in each body */
	SPLIT_KERNEL, /* a variable that both use loses its "static", so that it is not folded away
		       */
	SPLIT_HOST, /* a body that is not used is a mark and a trap; "const volatile" is writable */
};

/* Lines keep their numbers. */
void source_split_write(const struct source_split *split, enum split_part split_part, FILE *file);
