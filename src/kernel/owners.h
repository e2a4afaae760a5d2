/*
 * Which processes hold which objects open, from /proc. Holding a link counts as holding its
 * program. This process is left out.
 */
#pragma once

#include <pthread.h>
#include <sys/types.h>

#include "kernel/object.h"
#include "kernel/processes.h"

struct owners {
	struct owner {
		uint64_t id;
		pid_t pid;
		char name[16];
	} *at;
	size_t len, cap;
};

/*
 * The search takes about as long as listing the objects, so a thread starts it while the caller
 * lists them.
 */
struct owner_search {
	const struct object_kind *kind;
	pthread_t thread;
	bool has_thread, done;

	pthread_mutex_t lock;	  /* protects the fields below */
	struct numbers pids, fds; /* still to be looked at; the descriptors are PID's */
	pid_t pid;
	struct owners found; /* once done, by id and then by pid */
};

void owner_search_start(struct owner_search *search, const struct object_kind *kind);

/*
 * Returns the owners of one object. The result points into SEARCH, and must not be freed. The first
 * call does any remaining work and waits for the thread.
 */
struct owners owners_of(struct owner_search *search, uint32_t id);

void owner_search_end(struct owner_search *search);
