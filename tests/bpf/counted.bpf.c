/* Programs in assembly, whose instructions can be counted by hand. The packet has 64 bytes. */
#include "tests/bpf/known.h"

#define NAKED __attribute__((naked))
#define CALLED static __attribute__((naked, noinline, used))

/* 2, then 3 ten times, then 2: 34. */
SEC("tc")
NAKED int loop(void)
{
	asm volatile("r1 = 0; r2 = 0\n"
		     "1: r2 += 3; r1 += 1; if r1 < 10 goto 1b\n"
		     "r0 = r2; exit");
}

/* 3 and a 64-bit load for a packet of up to 64 bytes, and 4 more for a longer one: 5 or 9. */
SEC("tc")
NAKED int branch(void)
{
	asm volatile("r2 = *(u32 *)(r1 + 0); r0 = 0x100000002 ll; if r2 <= 64 goto 1f\n"
		     "r0 += 1; r0 += 1; r0 += 1; r0 += 1\n"
		     "1: r0 &= 7; exit");
}

CALLED int leaf(void)
{
	asm volatile("r0 = r1; r0 += 1; exit");
}

CALLED int twice(void)
{
	asm volatile("call leaf; r1 = r0; call leaf; exit");
}

/* 5 of its own, 4 in twice(), and 3 three times in leaf(): 18. */
SEC("tc")
NAKED int calls(void)
{
	asm volatile("r1 = 0; call twice; r1 = r0; call leaf; exit");
}

/* A packet load beyond the end leaves the program: 3. */
SEC("tc")
NAKED int leaves_early(void)
{
	asm volatile("r6 = r1; r0 = *(u8 *)skb[20]; r0 = *(u8 *)skb[2000]; r0 += 1; r0 += 1; exit");
}

#define SET_ALL \
	"r0 = *(u32 *)(r1 + 0); r1 = 1; r2 = 2; r3 = 3; r4 = 4; r5 = 5; r6 = 6; r7 = 7; r8 = 8; r9 = 9\n"
#define USE_ALL                                       \
	"if r0 > 100 goto 1f; r1 += 10\n"             \
	"1: if r0 > 200 goto 2f; r2 += 20\n"          \
	"2: r0 += r1; r0 += r2; r0 += r3; r0 += r4\n" \
	"r0 += r5; r0 += r6; r0 += r7; r0 += r8; r0 += r9\n"

/* Every register is live across its branches: 2 + 10 + 13 + 3, which is 28. */
SEC("tc")
NAKED int all_live(void)
{
	asm volatile("r2 = 1000; *(u64 *)(r10 - 8) = r2\n" SET_ALL USE_ALL
		     "r1 = *(u64 *)(r10 - 8); r0 += r1; exit");
}

/* Counters push both jumps beyond 16 bits. Twice round: 3 + 2 * 32,764 + 1, which is 65,532. */
SEC("tc")
NAKED int far(void)
{
	asm volatile("r7 = *(u32 *)(r1 + 0); r6 = 0; r0 = 0\n"
		     "1: r6 += 1; if r7 > 64 goto 2f; if r7 > 65 goto 3f\n"
		     "3: .rept 32760\n r0 += 1\n .endr\n"
		     "2: if r6 < 2 goto 1b; exit");
}
