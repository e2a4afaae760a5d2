/* What the "show" commands share. */
#pragma once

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
	struct attachments attachments; /* under -H, if the lister has places */
	struct owner_search owners;
	struct deferred_output deferred; /* which has a gap for each object's owners */
	int details, details_of;	 /* a file in /proc, and the descriptor that it describes */
	bool as_table;
	struct table table;
	size_t column; /* the next one to fill */
};

struct lister {
	const struct object_kind *kind;
	int (*show)(struct listing *listing, int fd); /* takes the descriptor over */
	const char *columns[8]; /* of its table under -H, between type and owners */
	void *context;
	bool has_attachments; /* which follow the owners, since a cgroup's path is long */
};

/*
 * Shows each match that is still there. In JSON one match is an object, and several, or everything,
 * an array.
 */
int list_objects(const struct context *ctx, const struct selector *selector,
		 const struct lister *lister);

void show_pins_and_btf(struct listing *listing, uint32_t id, uint32_t btf_id);
void show_owners(struct listing *listing, uint32_t id);
void show_memlock(struct listing *listing, int fd);
void show_ids(struct out *out, const char *key, const struct ids *ids);

/* The first line of "map show" and of "prog show", with no newline. */
void show_map_heading(struct out *out, const struct bpf_map_info *info);
void show_prog_heading(struct out *out, const struct prog *prog);

/* The cells that every table has. TYPE_NAME and PLACES may be NULL. */
void start_row(struct listing *listing, uint32_t id, const char *type_name, uint32_t type);
void add_cell(struct listing *listing, const char *format, ...) printf_like(2);
void memory_cell(struct listing *listing, int fd);
void end_row(struct listing *listing, uint32_t id, const char *attached);
