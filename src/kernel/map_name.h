/* Recovers a map's full name from BTF. The kernel keeps only the first 15 characters. */
#pragma once

#include <linux/bpf.h>

/*
 * NAME has FULL_NAME_SIZE bytes. It is changed only if exactly one map definition in BTF matches.
 */
void map_lengthen_name(const struct bpf_map_info *info, char *name);
