// Prints, from record_start, what the settings have put in its maps and variables.
#include <stdio.h>

#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>
#include <bpfgauge/hooks.h>

struct rule {
	__be16 port;
	__u16 weight;
};

#define ARRAY(name, value_type)                   \
	struct {                                  \
		__uint(type, BPF_MAP_TYPE_ARRAY); \
		__uint(max_entries, 6);           \
		__type(key, int);                 \
		__type(value, value_type);        \
	} name SEC(".maps")

ARRAY(one, __u8);
ARRAY(two, __u16);
ARRAY(four, __u32);
ARRAY(eight, __u64);
ARRAY(rules, struct rule);

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 6);
	__type(key, int);
	__type(value, int);
} table SEC(".maps");

const volatile int limit = 1;
const int folded = 2;
long total;
char label[8] = "none";

SEC("perfhook:record_start")
void show(void *ctx)
{
	const void *const maps[] = { &one, &two, &four, &eight, &rules };

	for (int i = 0; i < 5; i++) {
		for (int key = 0; key < 6; key++) {
			__u64 value = 0;

			perf_map_lookup_elem(ctx, maps[i], &key, &value);
			printf(key < 5 ? "%llx " : "%llx\n", value);
		}
	}
	printf("%d %ld %s\n", limit, total, label);
}
