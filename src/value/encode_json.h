/* Encodes a key or value that is given as JSON into bytes (a patch). */
#pragma once

#include "value/patch.h"

/* Takes one JSON value, in readable form or as an array of "0x.." bytes. */
int encode_json(struct patch *patch, struct json_reader *json);

/* The same for one field. Only a field that is the whole key or value may be given as bytes. */
int encode_json_field(struct patch *patch, const struct field *field, struct json_reader *json);

int fail_byte_count(const struct patch *patch, size_t count, struct error *err);

/*
 * A growable byte array. If the next JSON value is an array of "0x.." strings, read_hex_bytes()
 * consumes it, replaces the contents of BYTES with it, and returns true.
 */
struct bytes {
	unsigned char *at;
	size_t len, cap;
};
bool read_hex_bytes(struct json_reader *json, struct bytes *bytes);
