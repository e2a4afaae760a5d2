/* What a link is attached to, in a few words. */
#pragma once

#include "kernel/btf_object.h"
#include "kernel/link.h"

/* The BTF that the last link needed. The kernel's takes long to read, and many links share it. */
struct kept_btf {
	uint32_t id;
	struct split_btf split;
};

/* The caller frees it. It is NULL if the link has been detached. */
char *link_target(const struct link *link, struct kept_btf *kernel);

/* Such as "ip output". The caller frees it. */
char *netfilter_hook(const struct link *link);
