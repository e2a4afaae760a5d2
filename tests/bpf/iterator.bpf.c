/* An iterator that prints the values of a map of 4-byte numbers. */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

struct bpf_iter_meta {
	struct seq_file *seq;
} __attribute__((preserve_access_index));

struct bpf_iter__bpf_map_elem {
	struct bpf_iter_meta *meta;
	void *value;
} __attribute__((preserve_access_index));

SEC("iter/bpf_map_elem")
int print_value(struct bpf_iter__bpf_map_elem *ctx)
{
	__u32 *value = ctx->value;

	if (value)
		BPF_SEQ_PRINTF(ctx->meta->seq, "%u\n", *value);
	return 0;
}

char LICENSE[] SEC("license") = "Dual BSD/GPL";
