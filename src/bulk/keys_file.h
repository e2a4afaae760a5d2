/* A file with a key on each line, such as a blocklist. */
#pragma once

#include "bulk/table.h"

int keys_file_read(struct table *keys, const char *path, struct error *err);
