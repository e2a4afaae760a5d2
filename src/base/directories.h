/* Cleanup functions for iterating over the mount table and over a directory tree. */
#pragma once

#include <fts.h>
#include <mntent.h>

#include "base/cleanup.h"

DEFINE_CLEANUP(FILE *, endmntent)
DEFINE_CLEANUP(FTS *, fts_close)
