/* Writes a line to each of the program's two streams. */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

extern int bpf_stream_vprintk(int stream, const char *format, const void *args, __u32 size) __ksym;

SEC("xdp")
int talks(struct xdp_md *ctx)
{
	__u64 size = ctx->data_end - ctx->data;

	bpf_stream_vprintk(1, "%llu bytes\n", &size, sizeof(size));
	bpf_stream_vprintk(2, "%llu too many\n", &size, sizeof(size));
	return XDP_PASS;
}

char LICENSE[] SEC("license") = "Dual BSD/GPL";
