/*
 * One source file holds both BPF programs and host hooks. Each part is compiled for its own target
 * from the preprocessed text, without the bodies of the functions that it does not use. Host hooks
 * thus get the host's types and calling convention.
 *
 * This module only locates the declarations and their bodies. clang determines which of them each
 * part uses: see call_graph.h.
 */
#pragma once

#include "record/call_graph.h"

/* A declaration at file scope. */
struct declaration {
	struct piece name, section;
	struct piece body;     /* of a function, with its braces */
	struct piece constant; /* the "const" of a "const volatile" variable */
	struct piece storage;  /* its "static" */
	/*
	 * In "static int a, b;", the index of the first declaration, which holds the "static" for
	 * all.
	 */
	size_t first;
	bool is_function, is_hook;
	bool is_shared; /* both parts use a variable in this comma-separated list */
	bool used[N_SIDES];
};

struct source_split {
	const char *text;
	VEC(struct declaration) declarations;
	VEC(struct declaration *) by_name;
};

/* Finds the declarations. Initially only the host hooks are marked as used. */
void source_split_find(struct source_split *split, const char *preprocessed);
void source_split_done(struct source_split *split);

/* Marks what GRAPH says is used. Returns true if the host uses a body that it did not before. */
bool source_split_learn(struct source_split *split, const struct call_graph *graph);

enum split_part {
	SPLIT_MARKED, /* the whole file, with a mark in each body */
	/*
	 * The BPF part. A variable that both parts use loses its "static", so that it is not
	 * optimized away.
	 */
	SPLIT_KERNEL,
	/*
	 * The host part. An unused body becomes a mark and a trap, and "const volatile" variables
	 * become writable.
	 */
	SPLIT_HOST,
};

/* Writes one part of the source to FILE, preserving line numbers. */
void source_split_write(const struct source_split *split, enum split_part split_part, FILE *file);
