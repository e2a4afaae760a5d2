/* The cleanup function for a walk over a directory tree. */
#pragma once

#include <fts.h>

#include "base/cleanup.h"

DEFINE_CLEANUP(FTS *, fts_close)
