/* What programs send to user space during a recording: bpf_printk() lines, and buffers' records. */
#pragma once

#include "kernel/event_stream.h"
#include "skeleton/printk.h"

enum feed_kind {
	FEED_PRINTK,
	FEED_USER,
	FEED_BRANCHES
};

struct feed {
	enum feed_kind kind;
	const char *name; /* the map's */
	struct feeds *feeds;
	struct event_stream stream;
};

struct feeds {
	void (*deliver)(void *context, const struct feed *feed, const struct stream_record *record);
	void *context;
	int epoll; /* readable when any feed has records */
	VEC(struct feed *) all;
	struct printk_bpf *printk;
};

int feeds_open(struct feeds *feeds, struct error *err);

/* Adds a feed that reads the perf event array or ring buffer FD. The caller still owns FD. */
int feeds_add(struct feeds *feeds, enum feed_kind kind, int fd, const char *name,
	      struct error *err);

/* Adds FD to the epoll set, so that it also wakes the caller. The caller still owns FD. */
int feeds_wake_on(struct feeds *feeds, int fd, struct error *err);

/* Adds a feed of struct printk_message, from every program on the machine. */
int feeds_add_printk(struct feeds *feeds, struct error *err);
uint64_t feeds_lost_printks(const struct feeds *feeds);

/*
 * Delivers pending records. Set TO_THE_END once the programs are detached, to deliver all that
 * remain.
 */
int feeds_drain(struct feeds *feeds, bool to_the_end, struct error *err);

void feeds_close(struct feeds *feeds);
