/* Members of a small JSON document that json-c has parsed whole, such as a file's header. */
#pragma once

#include <json-c/json.h>

#include "base/cleanup.h"
#include "base/error.h"

DEFINE_CLEANUP(struct json_object *, json_object_put)

/* A whole number from 0 to MAX. Editors and converters may have written 1 as 1.0 or "1". */
bool json_member_u64(struct json_object *object, const char *key, uint64_t max, uint64_t *value);

/* Returns "" for a member that is missing or is not a string. */
const char *json_member_text(struct json_object *object, const char *key);

/* Fails unless the member "version" is SUPPORTED. */
int json_check_version(struct json_object *object, unsigned int supported, struct error *err);
