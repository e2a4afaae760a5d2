/* A file's host hooks. They run in a child process, so that a crash can be reported as an error. */
#pragma once

#include "base/watch.h"
#include "record/hook_host.h"

struct hooks {
	struct hook_host host;
	pid_t process; /* 0 if there is none */
	int line;      /* socket to the child process */
};

/*
 * Starts the child process, which loads LIBRARY. Call this after loading the object and before
 * attaching it: the child must inherit the maps, but no links.
 */
int hooks_start(struct hooks *hooks, int library, bool stdout_to_stderr, struct watch *watch,
		struct error *err);

/* Runs a host hook and waits for it. A signal during the wait interrupts it. */
int hooks_run(struct hooks *hooks, enum hook hook, struct watch *watch, struct error *err);

void hooks_close(struct hooks *hooks);
