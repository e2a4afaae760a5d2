/* A file that a recording runs: from its source to its attached programs, and back. */
#pragma once

#include "record/feeds.h"
#include "record/hooks.h"
#include "record/sampled_event.h"
#include "record/terms.h"

struct bpf_file {
	struct file_spec spec;
	struct object_file object;
	struct pinning pinning;
	int library; /* of its hooks, or -1 */
	struct hooks hooks;
	VEC(struct bpf_link *) links;
};

struct file_options {
	struct strings clang_flags;
	bool no_mount, relaxed_maps;
};

/* For one whose spec is set: compiles it if need be, loads it, and applies its terms. */
int bpf_file_load(struct bpf_file *file, const struct file_options *options,
		  const struct pmus *pmus, struct error *err);

/* Adds the feeds that its programs send to. */
int bpf_file_listen(const struct bpf_file *file, struct feeds *feeds, struct error *err);

/* A program that takes a sampled event, or NULL. */
const char *bpf_file_sampler(const struct bpf_file *file);

/* Attaches by section name. A perf_event program gets a copy of each of the COUNT events. */
int bpf_file_attach(struct bpf_file *file, const struct sampled_event *events, size_t count,
		    const struct pmus *pmus, struct error *err);

void bpf_file_detach(struct bpf_file *file);
void bpf_file_close(struct bpf_file *file);
