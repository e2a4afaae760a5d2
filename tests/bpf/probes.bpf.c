/* A kprobe and a uprobe, which only return. */
#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

SEC("kretprobe/do_sys_openat2")
int after_open(void *ctx)
{
	return 0;
}

SEC("uprobe//usr/lib/x86_64-linux-gnu/libc.so.6:getpgid")
int in_libc(void *ctx)
{
	return 0;
}

char LICENSE[] SEC("license") = "Dual BSD/GPL";
