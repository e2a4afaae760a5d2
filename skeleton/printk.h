/* What the program that overhears bpf_printk() shares with the code that loads it. */
#pragma once

#include <linux/types.h>

/* The kernel's limit for one message. */
#define PRINTK_SIZE 1024

struct printk_message {
	__u64 time;
	__u32 pid, tid, cpu;
	char text[PRINTK_SIZE];
};
