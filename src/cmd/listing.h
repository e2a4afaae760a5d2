/* What the "show" commands share. */
#pragma once

#include <bpf/libbpf.h>

#include "attach/attachments.h"
#include "cli/command.h"
#include "kernel/owners.h"
#include "kernel/pins.h"
#include "kernel/prog.h"
#include "print/deferred_output.h"
#include "print/table.h"

struct listing {
	const struct context *ctx;
	struct out *out;
	void *context;
	struct pins pins;
	struct attachments attachments; /* filled under -H, if has_attachments is set */
	struct owner_search owners;
	struct deferred_output deferred; /* buffered output, with a gap for each object's owners */
	int details, details_of;	 /* an open fdinfo file, and the descriptor it describes */
	bool as_table;
	struct table table;
	size_t column; /* the next one to fill */
};

struct lister {
	const struct object_kind *kind;
	int (*show)(struct listing *listing, int fd); /* takes ownership of FD */
	const char *columns[8]; /* headings under -H, between "type" and "owners" */
	void *context;
	/* Adds an "attached" column. It follows "owners", because cgroup paths are long. */
	bool has_attachments;
};

/*
 * Shows each matching object that still exists. In JSON, a single match is an object; several
 * matches, or a listing with no selector, are an array.
 */
int list_objects(const struct context *ctx, const struct selector *selector,
		 const struct lister *lister);

void show_pins_and_btf(struct listing *listing, uint32_t id, uint32_t btf_id);
void show_owners(struct listing *listing, uint32_t id);
void show_memlock(struct listing *listing, int fd);
void show_ids(struct out *out, const char *key, const struct ids *ids);

/*
 * Shows a type of program, map, link or attachment; FAMILY is prog, map, link or attach. If libbpf
 * has no name for the type, the JSON has its number, as scripts expect, and our name is added as
 * KEY_name. Under the name bpftool it has just the name, as today's bpftool does.
 */
#define SHOW_TYPE(out, key, label, family, number)            \
	show_type(out, key, label, family##_type_str(number), \
		  libbpf_bpf_##family##_type_str(number), number)
void show_type(struct out *out, const char *key, const char *label, const char *name,
	       bool known_to_libbpf, uint32_t number);

/* The first line of "map show" and of "prog show", with no newline. */
void show_map_heading(struct out *out, const struct bpf_map_info *info);
void show_prog_heading(struct out *out, const struct prog *prog);

/* These build one table row, in this order. TYPE_NAME and ATTACHED may be NULL. */
void listing_start_row(struct listing *listing, uint32_t id, const char *type_name, uint32_t type);
void listing_add_cell(struct listing *listing, const char *format, ...) printf_like(2);
void listing_add_memory(struct listing *listing, int fd);
void listing_end_row(struct listing *listing, uint32_t id, const char *attached);
