/* bpftool's form of a typed key or value: its "formatted" in JSON, and its plain output. */
#pragma once

#include "value/datum.h"

/* With PLAIN, hexadecimal numbers have no quotes, so that the result is not quite JSON. */
void formatted_put(struct json_writer *writer, const struct datum *datum, const struct field *field,
		   bool plain);
