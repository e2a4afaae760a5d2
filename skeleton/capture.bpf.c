/* The probes of "prog capture". One saves the packet at entry, and one adds the result at exit. */
#include <linux/bpf.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

#include "skeleton/capture.h"
#include "skeleton/kernel_types.h"

/* The kernel's header for these needs libc's. */
#define ARPHRD_ETHER 1
#define ARPHRD_LOOPBACK 772

struct slot {
	__u64 packet; /* the address of the run's context, or 0 if the slot is free */
	__u64 failed; /* the packet could not be sent or copied */
	struct capture_record record;
	__u8 bytes[CAPTURE_HELD_BYTES];
};

struct state {
	struct capture_counts counts; /* first, where the reader finds it */
	struct slot slots[CAPTURE_SLOTS];
};

struct {
	__uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__type(value, struct state);
} bpfgauge_state SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
	__type(key, int);
	__type(value, int);
} bpfgauge_packets SEC(".maps");

const volatile struct capture_config config;
volatile __u32 capturing;

/* The slot that has PACKET. For a new run, a free one will do, or else the oldest. */
static __always_inline struct slot *find_slot(struct state *state, __u64 packet, int is_new)
{
	struct slot *best = 0;

#pragma unroll
	for (int i = 0; i < CAPTURE_SLOTS; i++) {
		struct slot *slot = &state->slots[i];

		slot->record.slot = i;
		if (slot->packet == packet)
			return slot;
		if (is_new && (!best || (best->packet &&
					 (!slot->packet || slot->record.time < best->record.time))))
			best = slot;
	}
	return best;
}

static __always_inline void save_packet(struct slot *slot, void *packet, const void *data,
					__u64 linear, __u32 length)
{
	struct capture_record *record = &slot->record;
	__u64 flags;

	record->length = length;
	record->captured = length < CAPTURE_MOST_BYTES ? length : CAPTURE_MOST_BYTES;
	if (linear == length && linear <= CAPTURE_HELD_BYTES) {
		record->parts = CAPTURE_BYTES | CAPTURE_RESULT;
		slot->failed = bpf_probe_read_kernel(slot->bytes, linear, data);
		return;
	}
	record->parts = CAPTURE_BYTES;
	flags = BPF_F_CURRENT_CPU | (__u64)record->captured << 32;
	if (config.is_xdp)
		slot->failed =
			bpf_xdp_output(packet, &bpfgauge_packets, flags, record, sizeof(*record));
	else
		slot->failed =
			bpf_skb_output(packet, &bpfgauge_packets, flags, record, sizeof(*record));
	record->parts = CAPTURE_RESULT;
}

static __always_inline void save_xdp(struct slot *slot, struct xdp_buff *xdp)
{
	__u64 linear = (__u64)xdp->data_end - (__u64)xdp->data;

	/* The flags and the helper both came with packets of several buffers, in Linux 5.18. */
	save_packet(slot, xdp, xdp->data, linear,
		    bpf_core_field_exists(xdp->flags) ? bpf_xdp_get_buff_len((void *)xdp) : linear);
}

static __always_inline void save_skb(struct slot *slot, struct sk_buff *skb)
{
	unsigned short type = skb->dev->type;

	slot->record.no_ethernet = type != ARPHRD_ETHER && type != ARPHRD_LOOPBACK;
	save_packet(slot, skb, skb->data, skb->len - skb->data_len, skb->len);
}

SEC("fentry")
int bpfgauge_packet(__u64 *args)
{
	struct state *state = bpf_map_lookup_elem(&bpfgauge_state, &(__u32){ 0 });
	void *packet = (void *)args[0];
	struct slot *slot;

	if (!state || !capturing)
		return 0;
	slot = find_slot(state, (__u64)packet, 1);
	if (!slot)
		return 0;
	state->counts.entered++;
	slot->packet = (__u64)packet;
	if (config.is_xdp)
		save_xdp(slot, packet);
	else
		save_skb(slot, packet);
	slot->record.time = bpf_ktime_get_ns();
	return 0;
}

SEC("fexit")
int bpfgauge_result(__u64 *args)
{
	__u64 now = bpf_ktime_get_ns(), size;
	struct state *state = bpf_map_lookup_elem(&bpfgauge_state, &(__u32){ 0 });
	struct slot *slot = state ? find_slot(state, args[0], 0) : 0;
	struct capture_record *record;

	if (!slot)
		return 0;
	record = &slot->record;
	record->duration = now - record->time;
	record->retval = (__s32)args[1];
	state->counts.finished++;
	if (state->counts.sent < config.limit && record->duration >= config.slower &&
	    (!config.by_retval || record->retval == config.retval)) {
		size = record->parts & CAPTURE_BYTES ? record->captured : 0;
		/* The verifier must see that this very register is bounded. */
		barrier_var(size);
		if (slot->failed || size > CAPTURE_HELD_BYTES ||
		    bpf_perf_event_output(args, &bpfgauge_packets, BPF_F_CURRENT_CPU, record,
					  sizeof(*record) + size))
			state->counts.unsent++;
		else
			state->counts.sent++;
	}
	slot->packet = 0;
	return 0;
}

char LICENSE[] SEC("license") = "Dual BSD/GPL";
