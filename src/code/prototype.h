/* A function's prototype from BTF, spaced as bpftool does: "int run(struct xdp_md * ctx)". */
#pragma once

#include <bpf/btf.h>

/* ID is the id of a FUNC or a FUNC_PROTO type. The caller frees the text. */
char *prototype_text(const struct btf *btf, __u32 id);
