/*
 * Lets us see, and change, each program that libbpf hands to the kernel.
 *
 * Only at that moment is a program final: its functions are linked, its CO-RE relocations are
 * applied, and its target is resolved. libbpf has no callback there that also keeps its own
 * handling of section names. So this file defines syscall(), which libbpf uses to reach the kernel,
 * and passes on every call except BPF_PROG_LOAD while a hook is set.
 */
#pragma once

#include <linux/bpf.h>
#include <stddef.h>
#include <stdint.h>

struct load_request {
	union {
		union bpf_attr attr;
		unsigned char bytes[1024]; /* libbpf may know more fields than our headers do */
	};
	unsigned int size;
};

/* The hook returns a descriptor or a negative errno, which libbpf takes as the kernel's answer. */
typedef int (*load_hook)(void *context, const struct load_request *request);

/* Applies to the calling thread. NULL removes the hook. */
void load_hook_set(load_hook hook, void *context);

/* Loads the program, and returns its descriptor or a negative errno. */
int load_request_send(const struct load_request *request);

/* The same, with the verifier's log at LEVEL written to LOG. */
int load_request_send_logged(const struct load_request *request, uint32_t level, char *log,
			     size_t size);

/* One of the request's pointers, which the kernel's interface stores as numbers. */
static inline const void *request_pointer(uint64_t field)
{
	return (const void *)(uintptr_t)field; /* NOLINT(performance-no-int-to-ptr) */
}
