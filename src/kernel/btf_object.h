/* Opening BTF, from a kernel BTF object or from a file. */
#pragma once

#include <linux/bpf.h>

#include "kernel/btf.h"
#include "kernel/object.h"

extern const struct object_kind btf_object_kind;

struct btf_details {
	struct bpf_btf_info info;
	char name[64]; /* the kernel's or a module's */
};

int btf_read_details(int fd, struct btf_details *details);

/* A module's BTF is split BTF: it extends a base, which is the kernel's BTF. */
struct split_btf {
	struct btf *btf, *base;
};

/* If split->base is not set, the running kernel's BTF is used as the base for a module. */
int split_btf_open_id(struct split_btf *split, uint32_t id, struct error *err);

/* Opens raw BTF or an ELF file that has BTF, and validates it with btf_check(). */
int split_btf_open_file(struct split_btf *split, const char *path, struct error *err);

void split_btf_close(struct split_btf *split);

/*
 * Checks that all referenced types and names exist, and that no type contains itself. The kernel
 * checks this for the BTF that it holds, and our code relies on it.
 *
 * The Rust compiler emits numeric types of size 0. libbpf loads such an object, but cannot print
 * its types as C, so they are accepted only with EMPTY_NUMBERS.
 */
int btf_check(const struct btf *btf, bool empty_numbers, struct error *err);
