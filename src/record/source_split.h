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

struct halves {
	const char *text;
	VEC(struct declaration) declarations;
	VEC(struct declaration *) by_name;
};

/* At first only the hooks count as used. */
void halves_find(struct halves *halves, const char *preprocessed);
void halves_free(struct halves *halves);

/* Marks what GRAPH says is used. Returns true if the host uses a body that it did not before. */
bool halves_learn(struct halves *halves, const struct call_graph *graph);

enum half {
	HALF_MARKED, /* the whole file, with a mark in each body */
	HALF_KERNEL, /* a variable that both use loses its "static", so that it is not folded away
		      */
	HALF_HOST, /* a body that is not used is a mark and a trap; "const volatile" is writable */
};

/* Lines keep their numbers. */
void halves_write(const struct halves *halves, enum half half, FILE *file);
