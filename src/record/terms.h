/* The operand of -e where it names a file: FILE[/TERM,.../]. */
#pragma once

#include <stdint.h>

#include "base/alloc.h"
#include "base/error.h"

struct slot_range {
	uint32_t first, last;
};

struct term {
	enum {
		TERM_MAP_VALUE,
		TERM_MAP_EVENT,
		TERM_VARIABLE
	} kind;
	char *text; /* as typed */
	char *name, *word;
	VEC(struct slot_range) slots; /* empty means all slots */
};

struct file_spec {
	char *path;
	VEC(struct term) terms;
};

/* The length of the FILE that starts TEXT, or 0 if TEXT is to be taken for an event. */
size_t file_spec_path_length(const char *text);

int file_spec_parse(struct file_spec *spec, const char *text, struct error *err);
void file_spec_done(struct file_spec *spec);
