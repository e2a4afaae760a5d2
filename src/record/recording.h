/*
 * One run of "bpfgauge record".
 *
 * A recording has BPF files (bpf_file.h), which it compiles, loads and attaches, and sampled events
 * (sampled_event.h), which it reads through a perf session. A source file may also contain host
 * hooks (hooks.h): functions that run in user space at the start and the end. Output from the
 * programs arrives through feeds (feeds.h). Samples go to the listener, to a perf.data file
 * (perf_data.h) or into a ranking by function (ranking.h).
 *
 * Call recording_init(), set the caller's fields, and call recording_add() and recording_filter()
 * for each -e and --filter. Then call recording_run(), print the summary, and call recording_end().
 * recording_close() releases everything that the recording opened, even after a failure. The
 * strings that the caller passes in are borrowed, and must outlive the recording.
 */
#pragma once

#include "record/bpf_file.h"
#include "record/branches.h"
#include "record/perf_data.h"

struct recording;

/* Callbacks that receive samples and program output as they arrive. */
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
	uint64_t lost_records; /* records lost from the files' perf buffers */
};

void recording_init(struct recording *recording);

/* SPEC is what follows -e. */
int recording_add(struct recording *recording, const char *spec, struct error *err);

/* Adds a filter to the event that was added last. */
int recording_filter(struct recording *recording, const char *expression, struct error *err);

/* Checks and loads everything, records until the end, and detaches the programs. */
int recording_run(struct recording *recording, struct error *err);

/* Runs the record_end hooks. */
int recording_end(struct recording *recording, struct error *err);

void recording_close(struct recording *recording);
