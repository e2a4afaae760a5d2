/*
 * Finding and opening the kernel's BPF objects. src/kernel wraps the kernel's interfaces: the bpf
 * system call, bpffs, tracefs and /proc.
 *
 * Programs, maps, links and BTF objects all have an id and are opened as a file descriptor. A
 * struct object_kind holds the operations for one of these four kinds. A struct selector says which
 * objects the user asked for: by id, name, tag or pinned path.
 *
 * Call object_find() to turn a selector into ids, and then object_open() for each id. An object can
 * disappear between the two calls. object_open_one() does both for a selector that must match
 * exactly one object, and object_next() iterates over all objects of a kind.
 *
 * The caller owns each descriptor that is returned. prog_adopt() (prog.h) and map_adopt() (map.h)
 * take ownership of one and read the object's info; prog_close() and map_close() close it. Map
 * entries are read with cursor.h and written with entry.h.
 */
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
	const struct object_kind *kind; /* the kind of object that it selects */
};

struct identity {
	uint32_t id;
	uint64_t tag;
	char name[FULL_NAME_SIZE];
};

struct object_kind {
	const char *noun;  /* "program" */
	const char *word;  /* "prog", in commands and in the kernel's name for a descriptor */
	unsigned int ways; /* the supported selectors: a bit for each enum select_by */
	int (*next_id)(uint32_t after, uint32_t *next);
	int (*open_id)(uint32_t id);
	/* The kernel keeps 15 characters of a name. With FULL_NAME, the rest comes from BTF. */
	int (*identify)(int fd, bool full_name, struct identity *identity);
};

struct ids {
	uint32_t *at;
	size_t len, cap;
};

bool ids_contain(const struct ids *ids, uint32_t id);

/* Opens the object after *ID, and advances *ID. Gives -ENOENT after the last. */
int object_next(const struct object_kind *kind, uint32_t *id, struct error *err);

/* Appends the ids that SELECTOR matches. No match is an error, unless it selects everything. */
int object_find(const struct object_kind *kind, const struct selector *selector, struct ids *ids,
		struct error *err);

/* Opens an id that object_find() returned. -ENOENT means that the object no longer exists. */
int object_open(const struct object_kind *kind, const struct selector *selector, uint32_t id,
		struct error *err);

static inline int object_open_id(const struct object_kind *kind, uint32_t id, struct error *err)
{
	return object_open(kind, &(struct selector){ .by = BY_ID }, id, err);
}

/* Opens the object that SELECTOR matches. Fails unless there is exactly one. */
int object_open_one(const struct object_kind *kind, const struct selector *selector,
		    struct error *err);

bool object_is(const struct object_kind *kind, int fd);
