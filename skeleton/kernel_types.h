/* The few fields of the kernel's own structs that our programs read. libbpf finds their offsets. */
#pragma once

#define relocated __attribute__((preserve_access_index))

struct thread_info {
	unsigned int cpu;
} relocated;

struct task_struct {
	struct thread_info thread_info;
	unsigned long nvcsw;
	unsigned long nivcsw;
} relocated;
