/* A run starts a timer, whose callback then works and starts it again, for as long as the map
 * exists. */
#include "tests/bpf/maps.h"

#define CLOCK_MONOTONIC 1
#define PAUSE_NS 1000000

struct clock {
	struct bpf_timer timer;
};

MAP(clocks, ARRAY, 1, __u32, struct clock);

/* Until the time in *END. */
static long spin(__u32 index, __u64 *end)
{
	INSTRUCTIONS(2000);
	return bpf_ktime_get_ns() > *end;
}

/* It works for as long as it then waits, and so takes half a CPU. */
static int on_timer(void *map, __u32 *key, struct clock *clock)
{
	__u64 end = bpf_ktime_get_ns() + PAUSE_NS;

	bpf_loop(1 << 20, spin, &end, 0);
	bpf_timer_start(&clock->timer, PAUSE_NS, 0);
	return 0;
}

SEC("xdp")
int starts_timer(struct xdp_md *ctx)
{
	struct clock *clock = bpf_map_lookup_elem(&clocks, &(__u32){ 0 });

	if (clock && !bpf_timer_init(&clock->timer, &clocks, CLOCK_MONOTONIC)) {
		bpf_timer_set_callback(&clock->timer, on_timer);
		bpf_timer_start(&clock->timer, PAUSE_NS, 0);
	}
	return XDP_PASS;
}
