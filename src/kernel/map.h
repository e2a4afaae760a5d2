/* Maps, as objects. Their entries are for cursor.h and entry.h. */
#pragma once

#include <bpf/bpf.h>

#include "kernel/object.h"

extern const struct object_kind map_kind;

int map_read_info(int fd, struct bpf_map_info *info);
