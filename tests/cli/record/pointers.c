/* Hooks that reach their functions in ways that only a C parser can follow. */
#include <stdio.h>

#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

typedef int score_t;

static score_t twice(int number)
{
	return 2 * number;
}

static score_t (*op)(int) = twice;

static int thrice(int number)
{
	return 3 * number;
}

static int (*choose(void))(int)
{
	return thrice;
}

/* This does not compile for the host. The hook has a variable of the same name. */
static __attribute__((noinline)) int seven(void)
{
	asm volatile("r5 = 0" ::: "r5");
	return 0;
}

SEC("raw_tp/sys_enter")
int program(void *ctx)
{
	return seven();
}

SEC("perfhook:record_end")
void end(void *ctx)
{
	int seven = 7;

	printf("%d %d %d\n", op(21), choose()(21), seven);
}

char LICENSE[] SEC("license") = "Dual BSD/GPL";
