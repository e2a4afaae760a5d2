/*
 * The arguments that select a map and say what its types are: MAP, "as" and "types".
 *
 * Completion offers the map's fields, so a command that has them puts a struct typed_args first in
 * its arguments, and calls it "map".
 */
#pragma once

#include "cmd/selectors.h"
#include "maps/typed_map.h"
#include "object/setup.h"
#include "value/forms.h"

struct typed_args {
	struct selector selector;
	VEC(struct form_arg {
		const char *field; /* it ends at the "=" */
		enum given_form form;
	}) forms;
	struct types_arg {
		struct selector map;
		struct object_spec object; /* instead of MAP; its name is that of a map */
	} types;
};

extern const struct param_type param_as;
extern const struct param_type param_types;

#define TYPING_PARAMS                                             \
	PARAM("as", param_as, map.forms, REPEATS,                 \
	      "read and write a field in this form; implies -H"), \
		PARAM("types", param_types, map.types, 0,         \
		      "borrow the types of another map, or of an object's")

/* Gives an open map the types of "types", if that was given. */
int typed_args_lend(struct typed_map *typed, const struct typed_args *args, struct error *err);

/* Applies each "as" to SCHEMA. With a SECOND schema, a field need only be in one of the two. */
int typed_args_give_forms(struct schema *schema, struct schema *second,
			  const struct typed_args *args, const struct context *ctx);

/* Opens the map, and does both of those. */
int typed_args_open(struct typed_map *typed, const struct typed_args *args,
		    const struct context *ctx);
int typed_args_open_to_write(struct typed_map *typed, const struct typed_args *args,
			     const struct context *ctx);

/* For completion: opens the map that the words so far select, or returns false. */
bool typed_args_open_so_far(struct typed_map *typed, struct parser *parser);

/* Offers NAME, after the first LEAD characters of the word at the cursor and before TAIL. */
void offer_after(struct parser *parser, size_t lead, const char *name, const char *tail);

/* Offers each field's name in that way. */
void offer_entry_fields(struct parser *parser, size_t lead, const char *tail);
