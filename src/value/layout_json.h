/* A layout as JSON, for a snapshot's header. docs/snapshots.md specifies it. */
#pragma once

#include "base/json_tree.h"
#include "base/json_writer.h"
#include "value/layout.h"

void layout_to_json(struct json_writer *writer, const struct layout *layout);
int layout_from_json(struct layout *layout, struct json_object *json, struct error *err);
