/*
 * A weighted tree of calls, and its three formats: folded stacks, a flame graph and pprof.
 *
 * Add each path with call_tree_child(), from CALL_TREE_ROOT down, and then give the last node its
 * counts with call_tree_count(). Nodes with one parent and one name are merged.
 */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "base/alloc.h"

#define CALL_TREE_ROOT 0

enum call_kind {
	CALL_FUNCTION, /* of a BPF program */
	CALL_LINE,     /* in the function that is its parent */
	CALL_KERNEL,
};

struct call_label {
	enum call_kind kind;
	const char *name;
	const char *file, *source; /* of a line, or NULL; they must outlive the tree */
	uint32_t line;
};

struct call_count {
	uint64_t samples, weight;
};

struct call_node {
	struct call_label label; /* the tree owns its name, which is safe to show */
	size_t parent;
	size_t first_child, next_sibling; /* in order of name; 0 if there is none */
	struct call_count own, total;	  /* the total includes the children */
};

struct call_tree {
	VEC(struct call_node) nodes;

	/* Set by the caller, for the writers. */
	const char *event; /* what the weights count */
	bool weighs_time;  /* in ns */
	bool exact;	   /* nothing was sampled: each count of samples is just its weight again */
	bool show_shares;
	const char *title;
	const char *caveat; /* may be NULL */
	uint64_t duration;  /* in ns */
};

void call_tree_init(struct call_tree *tree);

/* Finds or adds the child of PARENT that has this label, and returns its index. */
size_t call_tree_child(struct call_tree *tree, size_t parent, const struct call_label *label);

void call_tree_count(struct call_tree *tree, size_t node, struct call_count count);
void call_tree_done(struct call_tree *tree);

typedef void (*call_tree_writer)(const struct call_tree *tree, FILE *file);

void call_tree_write_folded(const struct call_tree *tree, FILE *file);
void call_tree_write_svg(const struct call_tree *tree, FILE *file);
void call_tree_write_pprof(const struct call_tree *tree, FILE *file);

/* NAME is "folded", "svg" or "pprof". */
call_tree_writer call_tree_writer_named(const char *name);
