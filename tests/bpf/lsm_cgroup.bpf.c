/* A security hook for a cgroup, which allows everything. */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

SEC("lsm_cgroup/socket_listen")
int on_listen(void *ctx)
{
	return 1;
}

char LICENSE[] SEC("license") = "Dual BSD/GPL";
