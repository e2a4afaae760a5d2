/* PROG, MAP and LINK as arguments. They complete with what is live in the kernel. */
#pragma once

#include "cli/command.h"
#include "kernel/object.h"

#define PROG_GRAMMAR "PROG := id N | name NAME | tag HEX | pinned PATH"
#define MAP_GRAMMAR "MAP := id N | name NAME | pinned PATH"

struct selection {
	VEC(struct selector) selectors;
	bool all;
};

extern const struct param_type param_prog;  /* struct selector */
extern const struct param_type param_progs; /* struct selection */
extern const struct param_type param_maps;  /* the same */
extern const struct param_type param_map;   /* struct selector */
extern const struct param_type param_link;  /* the same */
extern const struct param_type param_btf;   /* the same */

/* Parses one selector. It is for parameter types that contain a selector. */
int parser_selector(struct parser *parser, const struct object_kind *kind,
		    struct selector *selector);
