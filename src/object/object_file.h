/* Opening and loading a compiled BPF object, with errors that name their cause. */
#pragma once

#include <bpf/libbpf.h>

#include "kernel/bpffs.h"
#include "object/linked_code.h"

DEFINE_CLEANUP(struct bpf_link *, bpf_link__destroy)

struct object_file;

/* Loads one program in libbpf's place. load() returns a descriptor or a negative errno. */
struct program_loader {
	int (*load)(void *context, const struct object_file *file, struct bpf_program *program,
		    const struct load_request *request);
	void *context;
};

struct object_file {
	struct bpf_object *object;
	const char *path;
	char *log;		      /* the verifier log */
	struct program_loader loader; /* optional */
};

struct open_opts {
	bool relaxed_maps;
	const char *kernel_btf; /* a file to use for CO-RE instead of the kernel's BTF, or NULL */
};

/* HOW may be NULL. */
int object_file_open(struct object_file *file, const char *path, const struct open_opts *how,
		     struct error *err);

/* The same for the object at SOURCE, which was compiled from PATH. */
int object_file_open_as(struct object_file *file, const char *source, const char *path,
			const struct open_opts *how, struct error *err);

/*
 * Loads the object, and pins the maps that request pinning by name. The new pins are added to
 * PINNING, which may be NULL if no map requests it.
 */
int object_file_load(struct object_file *file, struct pinning *pinning, struct error *err);

/* Explains why the kernel refused CODE with the errno CAUSE. LOG is the verifier's. */
int fail_refused_program(const char *path, const struct bpf_program *program,
			 const struct linked_code *code, int cause, const char *log,
			 struct error *err);

/* Attaches by section name. *LINK is NULL if the section name does not specify a hook. */
int program_attach(const struct bpf_program *program, struct bpf_link **link, struct error *err);

/* A new descriptor for one of the loaded object's maps. */
int object_file_map_fd(const struct object_file *file, const char *name, struct error *err);

void object_file_close(struct object_file *file);
