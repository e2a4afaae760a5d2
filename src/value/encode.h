/* A key or value in JSON, into a patch. */
#pragma once

#include "value/patch.h"

/* Takes one JSON value, in readable form or as an array of "0x.." bytes. */
int encode_json(struct patch *patch, struct json_reader *json);

/* The same for one field, which takes only the readable form. */
int encode_json_field(struct patch *patch, const struct field *field, struct json_reader *json);

int fail_byte_count(const struct patch *patch, size_t count, struct error *err);

/* Takes the next JSON value if it is an array of "0x.." bytes, and appends those to BYTES. */
struct bytes {
	unsigned char *at;
	size_t len, cap;
};
bool scan_hex_bytes(struct json_reader *json, struct bytes *bytes);
