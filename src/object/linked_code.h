/*
 * A program's instructions as libbpf hands them to the kernel: with the functions that it calls
 * appended, after CO-RE, and before the verifier rewrites any. The verifier's log numbers
 * instructions in the same way. A position is a slot of 8 bytes, so a 64-bit load takes two.
 */
#pragma once

#include <bpf/btf.h>

#include "base/alloc.h"
#include "kernel/load_hook.h"

struct linked_code {
	char *name;
	VEC(struct bpf_insn) insns;
	VEC(struct linked_func {
		uint64_t first;
		char *name;
	}) funcs; /* in order, the program's own first */
	VEC(struct linked_line {
		uint64_t first;
		uint32_t number; /* 0 for code that the compiler gave no line */
		char *file;
		char *source;
	}) lines; /* in order; there are none without -g */
};

/* BTF is the object's, and may be NULL. */
void linked_code_read(struct linked_code *code, const char *name,
		      const struct load_request *request, const struct btf *btf);
void linked_code_done(struct linked_code *code);

/* The index of the function that holds position AT, and the position after a function's end. */
size_t linked_func_at(const struct linked_code *code, size_t at);
size_t linked_func_end(const struct linked_code *code, size_t func);

/* NULL if there are no lines. */
const struct linked_line *linked_line_at(const struct linked_code *code, size_t at);

/*
 * True if the instruction at AT calls one of the program's functions, or takes its address for a
 * callback. *TARGET is then that function's position.
 */
bool linked_refers_to_func(const struct linked_code *code, size_t at, size_t *target);
