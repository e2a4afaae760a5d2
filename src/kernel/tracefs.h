/* tracefs, on a machine that may not have mounted it. */
#pragma once

#include <stdio.h>

#include "base/error.h"

/*
 * Calls WORK, and returns its result. If tracefs is not mounted, WORK runs on a thread that mounts
 * it in a private mount namespace. No mount is left behind, and our child processes do not see one.
 */
int with_tracefs(int (*work)(void *context), void *context);

/* Fails, with the remedy, if tracefs cannot be reached in that way. */
int tracefs_check(struct error *err);

/* Opens a file such as "events/header_page" for reading. Returns NULL and sets errno on failure. */
FILE *tracefs_open(const char *name);
