/* The mount table of this process. */
#pragma once

#include <mntent.h>

#include "base/cleanup.h"

DEFINE_CLEANUP(FILE *, endmntent)

/* Opens the table for getmntent(), or returns NULL. endmntent() closes it. */
FILE *mounts_open(void);

/*
 * Returns the first mount point of a file system of this TYPE that has OPTION, or NULL if there is
 * none. OPTION may be NULL. The caller frees the path.
 */
char *mount_point_of(const char *type, const char *option);
