/* Clean-ups for walking the mounts, and a tree of folders. */
#pragma once

#include <fts.h>
#include <mntent.h>

#include "base/cleanup.h"

DEFINE_CLEANUP(FILE *, endmntent)
DEFINE_CLEANUP(FTS *, fts_close)
