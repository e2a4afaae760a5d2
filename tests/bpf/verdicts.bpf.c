/* Programs to capture. Each drops a packet whose last byte is the one that its map or constant
 * holds. */
#include "tests/bpf/known.h"

#include <linux/pkt_cls.h>

#define SLOW_BYTE 's'

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 16);
	__type(key, __u8);
	__type(value, __u32);
} dropped_by_last_byte SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
	__uint(max_entries, 1 << 16);
} drops SEC(".maps");

const volatile __u8 constant_byte = 0xfe;
__u8 variable_byte = 0xfe;

static __always_inline int is_dropped(__u8 byte)
{
	__u64 start = bpf_ktime_get_ns();

	for (int i = 0; byte == SLOW_BYTE && i < 20000 && bpf_ktime_get_ns() - start < 2000000; i++)
		INSTRUCTIONS(10);
	if (byte != constant_byte && byte != variable_byte &&
	    !bpf_map_lookup_elem(&dropped_by_last_byte, &byte))
		return 0;
	bpf_ringbuf_output(&drops, &byte, 1, 0);
	return 1;
}

/* It overwrites the first byte, which a capture must show as it was. */
SEC("xdp")
int xdp_verdict(struct xdp_md *ctx)
{
	__u8 *data = (void *)(long)ctx->data, *end = (void *)(long)ctx->data_end;
	__u8 *last = data + ((end - data - 1) & 0xfff);

	if (data + 1 > end || last + 1 > end)
		return XDP_ABORTED;
	if (!is_dropped(*last))
		return XDP_PASS;
	*data = 0xee;
	return XDP_DROP;
}

SEC("tc")
int tc_verdict(struct __sk_buff *skb)
{
	__u8 last = 0;

	bpf_skb_load_bytes(skb, skb->len - 1, &last, 1);
	return is_dropped(last) ? TC_ACT_SHOT : TC_ACT_OK;
}
