/* The format of a map's entries: the key and value layouts, and the number of per-CPU values. */
#pragma once

#include "kernel/btf.h"
#include "kernel/map.h"
#include "value/datum.h"

struct schema {
	uint32_t map_type;
	struct layout key, value;
	bool key_has_btf, value_has_btf;
	uint32_t n_cpus; /* 0 unless each CPU has a value of its own */
	size_t stride;	 /* bytes from one CPU's value to the next */
	size_t span;	 /* bytes in one entry's value, for all CPUs together */
};

int schema_from_map(struct schema *schema, const struct map *map, struct error *err);

/* Computes the derived fields. The map type, the layouts and n_cpus must be set already. */
void schema_finish(struct schema *schema);

/*
 * Gives SCHEMA, which is that of MAP, the types with these ids in BTF. Fails, and leaves the schema
 * unusable, unless they have the map's sizes. An id of 0 leaves that side untyped.
 */
int schema_set_types(struct schema *schema, const struct map *map, const struct btf *btf,
		     uint32_t key_type, uint32_t value_type, struct error *err);

/* Like layout_borrow(). */
struct schema schema_borrow(const struct schema *model);

void schema_done(struct schema *schema);

static inline struct datum schema_value(const struct schema *schema, const void *values, size_t cpu)
{
	return (struct datum){ .layout = &schema->value,
			       .bytes = (const unsigned char *)values + cpu * schema->stride };
}

/* [{cpu, value}], where PUT writes each value. */
void schema_put_each_cpu(struct json_writer *writer, const struct schema *schema,
			 const void *values, void (*put)(void *context, const struct datum *value),
			 void *context);

/* An entry's value in readable form; or for each CPU, [{cpu, value}]. */
void schema_put_values(struct json_writer *writer, const struct schema *schema, const void *values);

/* {key, value} or {key, values}, without the braces. */
void schema_put_entry(struct json_writer *writer, const struct schema *schema, const void *key,
		      const void *values);

/* A key in readable form, for a message. The caller frees it. */
char *schema_key_text(const struct schema *schema, const void *key);

/* The same for what schema_put_values() writes. */
char *schema_values_text(const struct schema *schema, const void *values);
