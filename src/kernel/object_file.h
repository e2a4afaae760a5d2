/* Opening and loading a compiled BPF object, with errors that name their cause. */
#pragma once

#include <bpf/libbpf.h>

#include "base/error.h"

struct object_file {
	struct bpf_object *object;
	const char *path;
	char *log; /* the verifier's */
};

int object_file_open(struct object_file *file, const char *path, bool relaxed_maps,
		     struct error *err);
int object_file_load(struct object_file *file, struct error *err);
void object_file_close(struct object_file *file);
