/* A map's entries: in bpftool's three forms, or in readable form as JSON or a table. */
#pragma once

#include "maps/entry_table.h"

enum entry_style {
	STYLE_HEX,	 /* bpftool, plain, with no BTF */
	STYLE_FORMATTED, /* bpftool, plain, with BTF: indented, and nearly JSON */
	STYLE_JSON,	 /* bpftool's JSON */
	STYLE_READABLE,
	STYLE_TABLE,
};

struct entry_output {
	struct out *out;
	enum entry_style style;
	const struct schema *schema;
	struct json_writer *writer; /* NULL in the styles that have none */
	uint64_t count;

	/* With "sum". */
	unsigned char *total;
	struct layout untyped_total;

	struct entry_table table;
};

enum entry_style entry_style(const struct out *out, bool has_btf);

/* The writer that STYLE uses, or NULL. */
struct json_writer *entry_style_writer(struct out *out, enum entry_style style);

/* With SUM, each entry's per-CPU values are added up. */
int entry_output_open(struct entry_output *entries, struct out *out, enum entry_style style,
		      const struct schema *schema, bool sum, struct error *err);

/* Prints an entry but leaves its JSON object open, so that the caller can add members. */
void entry_output_start(struct entry_output *entries, const void *key, const void *values);
void entry_output_end(struct entry_output *entries);

void entry_output_unreadable(struct entry_output *entries, const void *key, int cause);
void entry_output_close(struct entry_output *entries);

/* Prints a key alone, under NAME in JSON and after LABEL in plain text. KEY may be NULL. */
void out_key(struct out *out, const struct schema *schema, const char *name, const char *label,
	     const void *key);

/* Bytes in hexadecimal, 16 to a line, with no newline after the last. */
void out_hex(struct out *out, const void *data, size_t size);
