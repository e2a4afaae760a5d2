/* tracefs, on a machine that may not have mounted it. */
#pragma once

#include <stdio.h>

#include "base/error.h"

/*
 * Returns what WORK does. Where tracefs is not mounted, WORK runs on a thread that has mounted it
 * for itself, so that nothing stays behind and our children see the machine as it was.
 */
int with_tracefs(int (*work)(void *context), void *context);

/* Fails, with the remedy, if tracefs cannot be reached in that way. */
int tracefs_check(struct error *err);

/* Opens a file such as "events/header_page" for reading. NULL sets errno. */
FILE *tracefs_open(const char *name);
