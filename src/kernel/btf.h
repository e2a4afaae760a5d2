/* BTF that the kernel holds. */
#pragma once

#include <bpf/btf.h>

#include "base/cleanup.h"

DEFINE_CLEANUP(struct btf *, btf__free)
#define auto_btf cleanup(btf__freep)

/* NULL if ID is 0, or the BTF cannot be read. */
static inline struct btf *btf_by_id(__u32 id)
{
	return id ? btf__load_from_kernel_by_id(id) : NULL;
}

/* The type behind any typedefs and qualifiers. BTF from the kernel has no loops. */
static inline const struct btf_type *btf_resolved(const struct btf *btf, __u32 id)
{
	const struct btf_type *type = btf__type_by_id(btf, id);

	while (btf_is_mod(type) || btf_is_typedef(type))
		type = btf__type_by_id(btf, type->type);
	return type;
}

static inline const char *btf_name_of(const struct btf *btf, __u32 id)
{
	return btf__name_by_offset(btf, btf__type_by_id(btf, id)->name_off);
}
