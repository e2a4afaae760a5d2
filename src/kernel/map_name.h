/* The whole of a map's name, of which the kernel keeps 15 characters and BTF the rest. */
#pragma once

#include <linux/bpf.h>

/* NAME has FULL_NAME_SIZE bytes. It stays as it is unless just one of the object's maps fits. */
void map_lengthen_name(const struct bpf_map_info *info, char *name);
