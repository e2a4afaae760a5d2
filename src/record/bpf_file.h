/* A source or object file in a recording: compiling, loading, attaching and detaching it. */
#pragma once

#include "record/feeds.h"
#include "record/hooks.h"
#include "record/sampled_event.h"
#include "record/terms.h"

struct bpf_file {
	struct file_spec spec;
	struct object_file object;
	struct pinning pinning;
	int library; /* descriptor of the host hooks' shared library, or -1 */
	struct hooks hooks;
	VEC(struct bpf_link *) links;
};

struct file_options {
	struct strings clang_flags;
	bool no_mount, relaxed_maps;
};

/* Compiles the file if necessary, loads it, and applies its terms. file->spec must be set. */
int bpf_file_load(struct bpf_file *file, const struct file_options *options,
		  const struct pmus *pmus, struct error *err);

/* Adds the feeds that its programs send to. */
int bpf_file_listen(const struct bpf_file *file, struct feeds *feeds, struct error *err);

/* Returns the name of a perf_event program in the file, or NULL if it has none. */
const char *bpf_file_perf_event_prog(const struct bpf_file *file);

/* Attaches by section name. A perf_event program gets a copy of each of the COUNT events. */
int bpf_file_attach(struct bpf_file *file, const struct sampled_event *events, size_t count,
		    const struct pmus *pmus, struct error *err);

void bpf_file_detach(struct bpf_file *file);
void bpf_file_close(struct bpf_file *file);
