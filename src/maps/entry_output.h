/* A map's entries: in bpftool's three forms, or in readable form as JSON or a table. */
#pragma once

#include "maps/entry_table.h"

enum entry_style {
	STYLE_HEX,	 /* bpftool, plain, with no BTF */
	STYLE_FORMATTED, /* bpftool, plain, with BTF: indented, and nearly JSON */
	STYLE_JSON,	 /* bpftool's */
	STYLE_READABLE,
	STYLE_TABLE,
};

struct entries {
	struct out *out;
	enum entry_style style;
	const struct schema *schema;
	struct jw *jw; /* NULL in the styles that have none */
	uint64_t count;

	/* With "sum". */
	unsigned char *total;
	struct layout untyped_total;

	struct entry_table table;
};

enum entry_style entry_style(const struct out *out, bool has_btf);

/* The writer that STYLE uses, or NULL. */
struct jw *entry_style_writer(struct out *out, enum entry_style style);

/* With SUM, each entry's per-CPU values are added up. */
int entries_open(struct entries *entries, struct out *out, enum entry_style style,
		 const struct schema *schema, bool sum, struct error *err);

/* An entry is left open, so that more members can follow. */
void entries_start(struct entries *entries, const void *key, const void *values);
void entries_end(struct entries *entries);

void entries_unreadable(struct entries *entries, const void *key, int cause);
void entries_close(struct entries *entries);

/* A key by itself. NAME is its JSON key, and LABEL its plain one. KEY may be NULL. */
void out_key(struct out *out, const struct schema *schema, const char *name, const char *label,
	     const void *key);

/* Bytes in hexadecimal, 16 to a line, with no newline after the last. */
void out_hex(struct out *out, const void *data, size_t size);
