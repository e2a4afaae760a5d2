/*
 * An object whose programs are attached as their sections say, for as long as a command runs. Every
 * attachment is a link that only we hold, so nothing stays attached if we are killed.
 *
 * Call attached_load(), optionally attached_make_empty(), and attached_attach(). attached_remove()
 * ends it and waits for the kernel; attached_close() only releases it. An object is attached once,
 * because attaching a tracing program again can crash a kernel (CVE-2024-26591).
 */
#pragma once

#include "base/watch.h"
#include "object/setup.h"

struct attached_object {
	struct object_file file;
	struct bpf_program *only; /* the program that was chosen by name, or NULL for all */
	bool type_given;
	VEC(struct attached_program {
		struct bpf_program *program;
		struct bpf_link *link;
		uint32_t id;
	}) programs;
	char left_out[768]; /* the names of the programs whose sections name no hook */
};

/* NAME may be NULL. */
int attached_load(struct attached_object *object, const char *path, const char *name,
		  const struct object_setup *setup, struct error *err);

bool attached_needs_cgroup(const struct attached_object *object);

/* Replaces each program by one that only returns, and that allows whatever it is asked about. */
int attached_make_empty(struct attached_object *object, struct error *err);

/* Cgroup programs go on the descriptor CGROUP. It is an error if no program has a hook. */
int attached_attach(struct attached_object *object, int cgroup, struct error *err);

/* Closes the object, and waits until the kernel has freed the programs that were attached. */
int attached_remove(struct attached_object *object, const struct waiter *waiter, struct error *err);

void attached_close(struct attached_object *object);
