/* The bytes that the user gave for a key or value, and a mask of which bits those are. */
#pragma once

#include "base/json_reader.h"
#include "value/layout.h"

struct patch {
	const struct layout *layout;
	unsigned char *bytes; /* zero where nothing was given */
	unsigned char *mask;
	bool from_file; /* a snapshot, in which a tool may have rounded the large numbers */
	bool maybe_raw; /* its numbers may be bpftool's, which knows nothing of byte order */
};

void patch_init(struct patch *patch, const struct layout *layout);
void patch_reset(struct patch *patch);
void patch_done(struct patch *patch);

/* Were all the fields given? */
bool patch_is_whole(const struct patch *patch);

/* Lays the patch over the old value in BYTES. The padding becomes zero, unless it was given. */
void patch_apply(const struct patch *patch, unsigned char *bytes);

/* These refuse to change bits that were given before, as two members of a union might. */
int patch_set_bits(struct patch *patch, const struct field *field, u128 value, struct error *err);
int patch_set_bytes(struct patch *patch, size_t at, const void *bytes, size_t size,
		    struct error *err);

/* Gives zero for whatever has not been given among these bytes. */
void patch_fill(struct patch *patch, size_t at, size_t size);

/* Encodes a number, name, address or text into FIELD. What does not fit is refused. */
int patch_set_token(struct patch *patch, const struct field *field, const struct token *token,
		    struct error *err);

/* For a layout whose BTF is hidden. */
int fail_btf_hidden(struct error *err);

/* Fails with a list of the real fields. */
int fail_no_field(const struct type *type, const struct token *name, struct error *err);
