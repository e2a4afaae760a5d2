/* Forms that a map's types do not state: those that the user gives with "as", and guesses. */
#pragma once

#include "value/entry_field.h"

enum given_form {
	AS_IPV4,
	AS_IPV6,
	AS_MAC,
	AS_BE,
	AS_HEX,
	AS_TEXT,
};

/* In the order of the enum, with NULL last. */
extern const char *const given_form_names[];

/* NAME has LENGTH characters. An array that is too large for FORM takes it in each element. */
int schema_give_form(struct schema *schema, const char *name, size_t length, enum given_form form,
		     struct error *err);

/*
 * Treats fields as addresses or text where their names suggest it. A guess may be wrong, so this is
 * only for tables that people read.
 */
void schema_guess_forms(struct schema *schema);
