/* A layout as JSON, for a snapshot's header. docs/snapshots.md specifies it. */
#pragma once

#include <json-c/json.h>

#include "base/jw.h"
#include "value/layout.h"

void layout_to_json(struct jw *jw, const struct layout *layout);
int layout_from_json(struct layout *layout, struct json_object *json, struct error *err);

/* Reads OBJECT's member KEY, which must be an integer up to MAX. */
bool json_member_u64(struct json_object *object, const char *key, uint64_t max, uint64_t *value);

/* OBJECT's member KEY if that is a string, and otherwise "". */
const char *json_member_text(struct json_object *object, const char *key);
