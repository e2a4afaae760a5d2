/*
 * One source file holds BPF programs and hooks. Each half is compiled for its own target from the
 * preprocessed text, less the bodies of the other half's functions, so that hooks get the host's
 * types and calling convention. This finds those bodies. It is no C parser: clang judges the rest.
 */
#pragma once

#include <stdbool.h>

#include "base/alloc.h"

#define HOOK_SECTION "perfhook:"

struct piece {
	const char *at;
	size_t length;
};

/* A declaration at file scope. */
struct declaration {
	struct piece text, name, section;
	struct piece body;     /* of a function, with its braces */
	struct piece constant; /* the "const" of a "const volatile" variable */
	struct piece storage;  /* its "static" */
	size_t first; /* of the declarations that commas join, which has that word for all */
	bool is_function, is_hook;
	bool is_shared;		 /* both halves use a variable among those */
	bool on_host, in_kernel; /* a hook uses it; a program does */
};

struct halves {
	const char *text;
	VEC(struct declaration) declarations;
	VEC(struct declaration *) by_name;
};

void halves_find(struct halves *halves, const char *preprocessed);
void halves_free(struct halves *halves);

/* Does a hook use something of this name? */
bool halves_on_host(const struct halves *halves, const char *name);

/* Lines keep their numbers. On the host, "const volatile" variables become writable. For BPF, a
 * variable that both use loses its "static", with which the compiler would fold it away. */
void halves_write(const struct halves *halves, bool for_host, FILE *file);
