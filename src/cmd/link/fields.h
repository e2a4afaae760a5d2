/* The part of "link show" that depends on the type of link. */
#pragma once

#include "kernel/link.h"
#include "print/out.h"

int show_link_fields(struct out *out, int fd, const struct link *link, struct error *err);

/* "net show" has these too. */
void show_netfilter_fields(struct out *out, const struct link *link);
