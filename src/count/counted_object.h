/*
 * Loads each program of an object as a counted copy. Put counted_object_loader() in the object's
 * setup. libbpf then takes the copies for the programs themselves, so it attaches them and puts
 * them in program arrays as usual.
 *
 * The original is loaded first, so that a program that is wrong gets the verifier's own verdict. If
 * only the copy is refused, the original stays in its place, and the reason is kept.
 */
#pragma once

#include "count/blocks.h"
#include "object/callees.h"
#include "object/object_file.h"

struct counted_program {
	const struct bpf_program *program; /* only while the object is open */
	enum bpf_prog_type type;
	uint32_t id;
	bool in_prog_array; /* set by counted_object_find_targets() */
	bool is_entry;	    /* for the caller: it is attached, or run directly */
	struct linked_code code;
	struct blocks blocks;
	VEC(struct call_site {
		size_t at;
		char *helper;
		char *map; /* NULL if it takes none, or if that is not known */
	}) calls;
	int counters;  /* a map */
	char *refusal; /* why it is not counted, or NULL */

	/* Set by counted_object_read(). */
	VEC(uint64_t) now, before;
};

struct counted_object {
	VEC(struct counted_program *) programs;
	struct callees callees;
};

struct program_loader counted_object_loader(struct counted_object *object);

/* Once FILE is loaded, this marks the programs that its program arrays hold. */
int counted_object_find_targets(struct counted_object *object, const struct object_file *file,
				struct error *err);

/* Reads every counter, and keeps the previous reading. */
int counted_object_read(struct counted_object *object, struct error *err);

/* The next three cover the time between the last two readings, or all of it with SINCE_LOAD. */
uint64_t counted_runs(const struct counted_program *program, bool since_load);

/* The tail calls that reached another program. */
uint64_t counted_tail_calls(const struct counted_program *program);

/* How often each instruction ran, by position. The caller frees it. */
uint64_t *counted_insns(const struct counted_program *program, bool since_load);

void counted_object_close(struct counted_object *object);
