/* A file with a key on each line, such as a blocklist. */
#pragma once

#include "maps/entry_set.h"

int keys_file_read(struct entry_set *keys, const char *path, struct error *err);
