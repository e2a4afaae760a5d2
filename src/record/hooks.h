/* A file's hooks. They run in one process of their own, so that a crash is an error of ours. */
#pragma once

#include "base/watch.h"
#include "record/hook_host.h"

struct hooks {
	struct hook_host host;
	pid_t process; /* 0 if there is none */
	int line;      /* to the process */
};

/* Loads LIBRARY, once the object is loaded. The process gets its maps, and must get no link. */
int hooks_start(struct hooks *hooks, int library, bool stdout_to_stderr, struct watch *watch,
		struct error *err);

/* Waits for the hook. A signal that comes in the meantime ends it. */
int hooks_run(struct hooks *hooks, enum hook hook, struct watch *watch, struct error *err);

void hooks_close(struct hooks *hooks);
