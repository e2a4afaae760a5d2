/* The machine's network namespaces, such as those of pods. */
#pragma once

#include "base/error.h"

/*
 * Calls WORK in each network namespace that has a process or a mount. LABEL is NULL in our own, and
 * otherwise names the namespace. It goes on after a failure, and returns the last one.
 */
int net_namespaces_each(int (*work)(void *context, const char *label, struct error *err),
			void *context, struct error *err);
