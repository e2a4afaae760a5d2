/* Links. */
#pragma once

#include <linux/bpf.h>

#include "kernel/object.h"

/* Newer than our headers. Its details start as an XDP link's do. */
#define LINK_TYPE_TCX 11

extern const struct object_kind link_kind;

struct link {
	struct bpf_link_info info;
	char name[256];		   /* of a raw tracepoint, or of an iterator's target */
	struct bpf_prog_info prog; /* for a tracing link */
};

int link_read(int fd, struct link *link);

struct tracers {
	struct tracer {
		uint32_t prog_id;
		uint32_t target_id;
		uint32_t host_id; /* if the target is an extension, the program that it extends */
	} * at;
	size_t len, cap;
};

/*
 * The fentry, fexit and fmod_ret programs that are attached to another program, by links newer than
 * *LAST_LINK, which advances.
 */
void tracers_find(struct tracers *tracers, uint32_t *last_link);
