/* Exceptions, which came with Linux 6.7. A packet of more than 64 bytes makes it throw. */
#include "tests/bpf/known.h"

extern void bpf_throw(__u64 cookie) __ksym;

static __noinline int asserts(int length)
{
	if (length > 64)
		bpf_throw(XDP_DROP);
	return length;
}

static __noinline int calls_it(int length)
{
	return asserts(length) + 1;
}

static __noinline int harmless(int length)
{
	return length * 3;
}

SEC("xdp")
int throws(struct xdp_md *ctx)
{
	int length = (int)bpf_xdp_get_buff_len(ctx);

	return (harmless(length) + calls_it(length)) & 2;
}
