#include "kernel/helper_name.h"

#include <linux/bpf.h>

#include "base/alloc.h"

const char *helper_name(int id)
{
#define NAME(helper) "bpf_" #helper
	static const char *const names[] = { __BPF_FUNC_MAPPER(NAME) };

	return id >= 0 && (size_t)id < ARRAY_SIZE(names) ? names[id] : NULL;
}
