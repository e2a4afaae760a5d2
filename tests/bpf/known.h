/* Work of a known size, for programs to test on. */
#pragma once

#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

/*
 * Exactly COUNT machine instructions on arm64: a move, and additions that each wait for the last.
 */
#define INSTRUCTIONS(count) asm volatile("r5 = 0\n.rept " #count " - 1\nr5 += r5\n.endr" ::: "r5")

char LICENSE[] SEC("license") = "Dual BSD/GPL";
