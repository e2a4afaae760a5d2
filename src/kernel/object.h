/* What programs, maps, links and BTF share: an id, a descriptor, and the ways to select one. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "base/alloc.h"
#include "kernel/privilege.h"

#define FULL_NAME_SIZE 512

enum select_by {
	BY_NOTHING, /* selects every object */
	BY_ID,
	BY_NAME,
	BY_PIN,
	BY_TAG,
};

struct selector {
	enum select_by by;
	uint32_t id;
	uint64_t tag;
	const char *text;		/* the name, path or tag as typed */
	const struct object_kind *kind; /* that it was typed for */
};

struct identity {
	uint32_t id;
	uint64_t tag;
	char name[FULL_NAME_SIZE];
};

struct object_kind {
	const char *noun;  /* "program" */
	const char *word;  /* "prog", in commands and in the kernel's name for a descriptor */
	unsigned int ways; /* to select one: a bit for each enum select_by */
	int (*next_id)(uint32_t after, uint32_t *next);
	int (*open_id)(uint32_t id);
	/* The kernel keeps 15 characters of a name. With FULL_NAME, the rest comes from BTF. */
	int (*identify)(int fd, bool full_name, struct identity *identity);
};

struct ids {
	uint32_t *at;
	size_t len, cap;
};

bool ids_hold(const struct ids *ids, uint32_t id);

/* Opens the object after *ID, and advances *ID. Gives -ENOENT after the last. */
int object_next(const struct object_kind *kind, uint32_t *id, struct error *err);

/* Appends the ids that SELECTOR matches. No match is an error, unless it selects everything. */
int object_find(const struct object_kind *kind, const struct selector *selector, struct ids *ids,
		struct error *err);

/* Opens one of the matches. -ENOENT means that it has gone since. */
int object_open(const struct object_kind *kind, const struct selector *selector, uint32_t id,
		struct error *err);

static inline int object_open_id(const struct object_kind *kind, uint32_t id, struct error *err)
{
	return object_open(kind, &(struct selector){ .by = BY_ID }, id, err);
}

/* Opens the match, of which there must be just one. */
int object_open_one(const struct object_kind *kind, const struct selector *selector,
		    struct error *err);

bool object_is(const struct object_kind *kind, int fd);
