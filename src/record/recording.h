/* A recording, from its files and events to its end. */
#pragma once

#include "record/bpf_file.h"
#include "record/branches.h"
#include "record/perf_data.h"

struct recording;

/* Where what happens goes as it comes. */
struct recording_listener {
	void *context;
	/* If NULL, samples are ranked by function instead, unless they go to a file. */
	void (*sample)(void *context, struct recording *recording, const struct sample *sample);
	void (*printk)(void *context, const struct printk_message *message);
	void (*record)(void *context, const char *map, const struct stream_record *record);
	int (*flush)(void *context, struct error *err);
};

struct recording {
	/* Set by the caller, after recording_init(). */
	struct recording_listener listener;
	struct file_options file_options;
	struct sampling_opts sampling;
	bool whole_machine;
	pid_t pid;
	char *const *command;
	const char *path;
	bool stdout_is_ours; /* so that hooks and COMMAND print to stderr */

	struct pmus pmus;
	struct cpus_watch cpus;
	VEC(struct bpf_file) files;
	struct sampled_events events; /* they are also the first events of the session */
	struct perf_session session;
	struct feeds feeds;
	struct symbolizer symbolizer;
	struct perf_data data;
	struct watch watch;
	int pid_fd;

	struct ranking functions;
	struct branches branches;
	uint64_t lost_records; /* of the files' perf buffers */
};

void recording_init(struct recording *recording);

/* SPEC is what follows -e. */
int recording_add(struct recording *recording, const char *spec, struct error *err);

/* For the event that was added last. */
int recording_filter(struct recording *recording, const char *expression, struct error *err);

/* Checks and loads all, runs until the end, and detaches. */
int recording_run(struct recording *recording, struct error *err);

/* Runs the record_end hooks. */
int recording_end(struct recording *recording, struct error *err);

void recording_close(struct recording *recording);

static inline bool recording_samples(const struct recording *recording)
{
	return recording->events.len > 0;
}
