/* A program that costs about 1,000 instructions, but on every tenth run sleeps for milliseconds. */
#include "tests/bpf/known.h"

__u32 runs, inner, key;
union bpf_attr attr;

static __always_inline int create_map(enum bpf_map_type type, __u32 inner_fd)
{
	__builtin_memset(&attr, 0, sizeof(attr));
	attr.map_type = type;
	attr.key_size = attr.value_size = 4;
	attr.max_entries = 1;
	attr.inner_map_fd = inner_fd;
	return (int)bpf_sys_bpf(BPF_MAP_CREATE, &attr, sizeof(attr));
}

/* Updating a map of maps waits for an RCU grace period. */
static __noinline int sleep_a_while(void)
{
	int outer;

	inner = create_map(BPF_MAP_TYPE_ARRAY, 0);
	outer = create_map(BPF_MAP_TYPE_ARRAY_OF_MAPS, inner);
	__builtin_memset(&attr, 0, sizeof(attr));
	attr.map_fd = outer;
	attr.key = (long)&key;
	attr.value = (long)&inner;
	return (int)(bpf_sys_bpf(BPF_MAP_UPDATE_ELEM, &attr, sizeof(attr)) | bpf_sys_close(outer) |
		     bpf_sys_close(inner));
}

SEC("syscall")
int sleeper(void *ctx)
{
	INSTRUCTIONS(1000);
	return ++runs % 10 ? 0 : sleep_a_while();
}
