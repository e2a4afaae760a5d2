/* The JSON fields that bpftool has gained since version 7.1, for the newer kinds of link. */
#pragma once

#include "kernel/link.h"
#include "print/out.h"

int show_newer_fields(struct out *out, int fd, const struct link *link, struct error *err);

void show_netfilter_fields(struct out *out, const struct link *link);
