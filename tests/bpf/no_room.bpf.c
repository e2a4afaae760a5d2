/* A program that cannot be counted, since every register and the whole stack are in use. */
#include "tests/bpf/known.h"

SEC("tc")
__attribute__((naked)) int no_room(void)
{
	asm volatile("r2 = 0; *(u64 *)(r10 - 512) = r2; r0 = *(u32 *)(r1 + 0)\n"
		     "r1 = 1; r2 = 2; r3 = 3; r4 = 4; r5 = 5; r6 = 6; r7 = 7; r8 = 8; r9 = 9\n"
		     "if r0 > 100 goto 1f; r1 += 10\n"
		     "1: r0 += r1; r0 += r2; r0 += r3; r0 += r4; r0 += r5\n"
		     "r0 += r6; r0 += r7; r0 += r8; r0 += r9; exit");
}

struct {
	__uint(type, BPF_MAP_TYPE_PROG_ARRAY);
	__uint(max_entries, 1);
	__type(key, __u32);
	__array(values, int(void));
} next SEC(".maps") = { .values = { no_room } };

SEC("tc")
int reaches_it(struct __sk_buff *skb)
{
	bpf_tail_call(skb, &next, 0);
	return 0;
}

SEC("tc")
int stays_away(struct __sk_buff *skb)
{
	return 0;
}
