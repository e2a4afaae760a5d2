/* A function's prototype from BTF, spaced as bpftool does: "int run(struct xdp_md * ctx)". */
#pragma once

#include <bpf/btf.h>

/* ID is a function's, or a prototype's. The caller frees the text. */
char *prototype_text(const struct btf *btf, __u32 id);
