/* What the "show" commands share. */
#pragma once

#include <linux/bpf.h>

#include "cli/command.h"
#include "kernel/bpffs.h"

struct listing {
	const struct context *ctx;
	struct out *out;
	struct pins pins;
};

/*
 * Calls SHOW, which takes the descriptor over, for each match that is still there. In JSON one
 * match is an object, and several, or everything, an array.
 */
int list_objects(const struct context *ctx, const struct object_kind *kind,
		 const struct selector *selector, int (*show)(struct listing *listing, int fd));

void show_pins_and_btf(struct listing *listing, uint32_t id, uint32_t btf_id);
void show_memlock(struct out *out, int fd);

/* The device that an object is offloaded to, if IFINDEX is not 0. */
void show_device(struct out *out, uint32_t ifindex, uint64_t netns_dev, uint64_t netns_ino);

/* The first line of "map show", with no newline. */
void show_map_heading(struct out *out, const struct bpf_map_info *info);
