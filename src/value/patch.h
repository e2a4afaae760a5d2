/* The bytes that the user gave for a key or value, and a mask of which bits those are. */
#pragma once

#include "base/json_reader.h"
#include "value/layout.h"

struct patch {
	const struct layout *layout;
	unsigned char *bytes; /* zero where nothing was given */
	unsigned char *mask;
	bool from_file; /* the input is a snapshot, where a tool may have rounded large numbers */
	bool maybe_raw; /* the numbers may come from bpftool, which ignores byte order */
};

void patch_init(struct patch *patch, const struct layout *layout);
void patch_reset(struct patch *patch);
void patch_done(struct patch *patch);

/* True if all fields were given. */
bool patch_is_whole(const struct patch *patch);

/*
 * Applies the patch to the old value in BYTES. Padding that was not given becomes zero, except in a
 * partial update of a section of global variables.
 */
void patch_apply(const struct patch *patch, unsigned char *bytes);

/* These refuse to change bits that were given before, as two members of a union might. */
int patch_set_bits(struct patch *patch, const struct field *field, u128 value, struct error *err);
int patch_set_bytes(struct patch *patch, size_t at, const void *bytes, size_t size,
		    struct error *err);

/* Marks SIZE bytes from offset AT as given. Bits that were not set earlier are zero. */
void patch_fill(struct patch *patch, size_t at, size_t size);

/* Encodes a number, name, address or text into FIELD. What does not fit is refused. */
int patch_set_token(struct patch *patch, const struct field *field, const struct token *token,
		    struct error *err);

/* Reports that the map has BTF that we do not have the privilege to read. */
int fail_btf_hidden(struct error *err);

/* Reports that TYPE has no field NAME, and lists the fields that it has. */
int fail_no_field(const struct type *type, const struct token *name, struct error *err);
