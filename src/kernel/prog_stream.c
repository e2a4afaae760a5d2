#include "kernel/prog_stream.h"

#include <sys/syscall.h>

#include "base/cleanup.h"

/* BPF_PROG_STREAM_READ_BY_FD, which is newer than our headers. */
#define READ_COMMAND 37

/* This is more than a stream holds, so the loop below ends even if the program goes on writing. */
#define BUFFER_SIZE (1 << 20)

int prog_stream_read(const struct prog *prog, enum prog_stream stream, FILE *file,
		     struct error *err)
{
	auto_free char *buffer = xcalloc(1, BUFFER_SIZE);
	const struct {
		uint64_t buffer;
		uint32_t size, stream, prog_fd, unused;
	} request = { .buffer = (uintptr_t)buffer,
		      .size = BUFFER_SIZE,
		      .stream = stream,
		      .prog_fd = prog->fd };
	long size;

	do {
		size = syscall(SYS_bpf, READ_COMMAND, &request, sizeof(request));
		if (size > 0)
			fwrite(buffer, 1, size, file);
	} while (size == BUFFER_SIZE);
	if (size < 0 && errno == EINVAL)
		return hint(
			err,
			fail(err, -EOPNOTSUPP,
			     "this kernel has no program streams, which came with Linux 6.17"),
			"'bpfgauge prog tracelog' alone prints what programs write with bpf_printk()");
	return size < 0 ? fail_bpf(err, -errno, "cannot read the stream of %s", prog->name) : 0;
}
