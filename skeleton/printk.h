/* Definitions shared by the program that captures bpf_printk() output and its loader. */
#pragma once

#include <linux/types.h>

/* The kernel's limit for one message. */
#define PRINTK_SIZE 1024

struct printk_message {
	__u64 time;
	__u32 pid, tid, cpu;
	char text[PRINTK_SIZE];
};
