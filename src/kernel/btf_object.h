/* BTF as an object of the kernel's, and from files. */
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

/* A module's BTF goes on from the kernel's. */
struct split_btf {
	struct btf *btf, *base;
};

/* Where BASE is not set beforehand, a module gets the running kernel's. */
int split_btf_open_id(struct split_btf *split, uint32_t id, struct error *err);

/* Raw BTF, or an ELF file with some. It has passed btf_check(). */
int split_btf_open_file(struct split_btf *split, const char *path, struct error *err);

void split_btf_close(struct split_btf *split);

/*
 * What the kernel checks of any BTF that it holds, and our walks rely on: that references and names
 * exist, and that no type is made of itself.
 *
 * Rust's compiler emits numbers of size 0. libbpf loads such an object, but cannot print its types
 * as C, so they pass only with EMPTY_NUMBERS.
 */
int btf_check(const struct btf *btf, bool empty_numbers, struct error *err);
