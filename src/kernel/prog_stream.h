/* The two streams that a program writes to with bpf_stream_printk(), from Linux 6.17. */
#pragma once

#include "kernel/prog.h"

/* The kernel also reports a program's faults, such as a deadlock, on STREAM_STDERR. */
enum prog_stream {
	STREAM_STDOUT = 1,
	STREAM_STDERR = 2
};

/* Moves what the stream holds to FILE. The kernel does not keep what has been read. */
int prog_stream_read(const struct prog *prog, enum prog_stream stream, FILE *file,
		     struct error *err);
