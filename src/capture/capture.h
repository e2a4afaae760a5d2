/*
 * "prog capture": records the packets that an XDP or tc program receives, with each run's result.
 *
 * An entry and an exit probe on the program (probes.h) send records through a perf buffer on each
 * CPU. The reader (packet_queue.h) joins a packet with its result, and puts the CPUs' packets in
 * order of time. pcapng.h writes them. The buffers have a fixed size, and what does not fit is
 * counted as lost.
 *
 * capture_run() does all of it. The caller owns the options, and calls capture_done() on the
 * result.
 */
#pragma once

#include "kernel/prog.h"
#include "kernel/retval.h"
#include "print/out.h"

struct capture_opts {
	struct selector prog;
	const char *path;
	const char *folder;   /* for the maps' snapshots, or NULL */
	uint64_t duration;    /* in ns, or 0 for no limit */
	uint64_t count;	      /* the most packets to write, or 0 */
	uint64_t slower;      /* in ns: keep only the runs that take at least this long */
	const char *retval;   /* keep only the runs that return this number or name; may be NULL */
	char *const *command; /* capture while it runs; may be NULL */
	bool command_to_stderr;
};

struct capture {
	uint32_t prog_id, prog_type; /* an extension has the type of the program that it extends */
	char prog_name[FULL_NAME_SIZE];
	double seconds;
	uint64_t seen;	    /* runs of the program */
	uint64_t packets;   /* in the file */
	uint64_t lost;	    /* runs that should be in the file, or may have passed the filter */
	uint64_t truncated; /* packets that are in the file only in part */
	bool disk_limited;  /* it stopped at half of the space that was free */
	bool mixed_links;   /* the file has both Ethernet frames and IP packets */
	struct retval_counts retvals; /* of the packets in the file */
	int status;		      /* the command's */
};

int capture_run(struct capture *capture, const struct capture_opts *opts, struct error *err);
void capture_print(struct out *out, const struct capture *capture, const struct capture_opts *opts);
void capture_done(struct capture *capture);
