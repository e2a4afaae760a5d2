/*
 * A short cut for reading snapshots. Every line that "map save" writes for a map has the same text
 * between its scalars, so a line can be matched against that text instead of being parsed. A line
 * that differs in any way is left to the general parser, which also reports the errors.
 */
#pragma once

#include "value/patch.h"

struct entry_template {
	VEC(char) text;
	VEC(struct template_slot {
		size_t text_end; /* of the text before it */
		struct patch *patch;
		struct field field;
	}) slots;
};

/* The template fills KEY and VALUE, which must outlive it. */
void entry_template_init(struct entry_template *template, struct patch *key, struct patch *value);

/*
 * The caller resets the patches first. Returns true if the line matches. The patches then have all
 * their bytes, but their masks are incomplete.
 */
bool entry_template_match(const struct entry_template *template, const char *line, size_t length);

void entry_template_done(struct entry_template *template);
