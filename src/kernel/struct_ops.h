/* The programs that a struct_ops map holds. */
#pragma once

#include <linux/bpf.h>

#include "kernel/btf.h"
#include "kernel/object.h"

/* In a struct_ops map's value, a member of this type holds a program's id. */
bool is_operation(const struct btf *kernel, uint32_t type_id);

/*
 * Appends the ids of the programs in the struct_ops map FD. KERNEL is the BTF of vmlinux. It fails
 * for a struct that a module defines.
 */
int struct_ops_prog_ids(int fd, const struct bpf_map_info *info, const struct btf *kernel,
			struct ids *ids, struct error *err);
