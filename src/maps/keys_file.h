/* A file with a key on each line, such as a blocklist. */
#pragma once

#include "maps/entry_set.h"

int keys_file_read(struct table *keys, const char *path, struct error *err);
