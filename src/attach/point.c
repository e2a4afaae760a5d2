#include "attach/point.h"

#include <bpf/libbpf.h>
#include <linux/if_link.h>

const struct attach_point socket_points[] = {
	{ "sk_skb_stream_parser", "stream_parser", BPF_SK_SKB_STREAM_PARSER, BPF_PROG_TYPE_SK_SKB },
	{ "sk_skb_stream_verdict", "stream_verdict", BPF_SK_SKB_STREAM_VERDICT,
	  BPF_PROG_TYPE_SK_SKB },
	{ "sk_msg_verdict", "msg_verdict", BPF_SK_MSG_VERDICT, BPF_PROG_TYPE_SK_MSG },
	{ "flow_dissector", "flow_dissector", BPF_FLOW_DISSECTOR, BPF_PROG_TYPE_FLOW_DISSECTOR },
	{ "sk_skb_verdict", "skb_verdict", BPF_SK_SKB_VERDICT, BPF_PROG_TYPE_SK_SKB },
	{},
};

#define CGROUP(name, old_name, type, prog_type) \
	{ "cgroup_" name, old_name, BPF_CGROUP_##type, BPF_PROG_TYPE_##prog_type }
#define UNIX(name, type) { "cgroup_unix_" name, NULL, type, BPF_PROG_TYPE_CGROUP_SOCK_ADDR }

/* In the kernel's order, which is that of a listing. */
const struct attach_point cgroup_points[] = {
	CGROUP("inet_ingress", "ingress", INET_INGRESS, CGROUP_SKB),
	CGROUP("inet_egress", "egress", INET_EGRESS, CGROUP_SKB),
	CGROUP("inet_sock_create", "sock_create", INET_SOCK_CREATE, CGROUP_SOCK),
	CGROUP("sock_ops", "sock_ops", SOCK_OPS, SOCK_OPS),
	CGROUP("device", "device", DEVICE, CGROUP_DEVICE),
	CGROUP("inet4_bind", "bind4", INET4_BIND, CGROUP_SOCK_ADDR),
	CGROUP("inet6_bind", "bind6", INET6_BIND, CGROUP_SOCK_ADDR),
	CGROUP("inet4_connect", "connect4", INET4_CONNECT, CGROUP_SOCK_ADDR),
	CGROUP("inet6_connect", "connect6", INET6_CONNECT, CGROUP_SOCK_ADDR),
	CGROUP("inet4_post_bind", "post_bind4", INET4_POST_BIND, CGROUP_SOCK),
	CGROUP("inet6_post_bind", "post_bind6", INET6_POST_BIND, CGROUP_SOCK),
	CGROUP("udp4_sendmsg", "sendmsg4", UDP4_SENDMSG, CGROUP_SOCK_ADDR),
	CGROUP("udp6_sendmsg", "sendmsg6", UDP6_SENDMSG, CGROUP_SOCK_ADDR),
	CGROUP("sysctl", "sysctl", SYSCTL, CGROUP_SYSCTL),
	CGROUP("udp4_recvmsg", "recvmsg4", UDP4_RECVMSG, CGROUP_SOCK_ADDR),
	CGROUP("udp6_recvmsg", "recvmsg6", UDP6_RECVMSG, CGROUP_SOCK_ADDR),
	CGROUP("getsockopt", "getsockopt", GETSOCKOPT, CGROUP_SOCKOPT),
	CGROUP("setsockopt", "setsockopt", SETSOCKOPT, CGROUP_SOCKOPT),
	CGROUP("inet4_getpeername", "getpeername4", INET4_GETPEERNAME, CGROUP_SOCK_ADDR),
	CGROUP("inet6_getpeername", "getpeername6", INET6_GETPEERNAME, CGROUP_SOCK_ADDR),
	CGROUP("inet4_getsockname", "getsockname4", INET4_GETSOCKNAME, CGROUP_SOCK_ADDR),
	CGROUP("inet6_getsockname", "getsockname6", INET6_GETSOCKNAME, CGROUP_SOCK_ADDR),
	CGROUP("inet_sock_release", "sock_release", INET_SOCK_RELEASE, CGROUP_SOCK),
	{ "lsm_cgroup", NULL, BPF_LSM_CGROUP, BPF_PROG_TYPE_LSM },
	UNIX("connect", 49),
	UNIX("sendmsg", 50),
	UNIX("recvmsg", 51),
	UNIX("getpeername", 52),
	UNIX("getsockname", 53),
	{},
};

const struct attach_point device_points[] = {
	{ "xdp", "xdp", 0, BPF_PROG_TYPE_XDP },
	{ "xdpgeneric", "xdpgeneric", XDP_FLAGS_SKB_MODE, BPF_PROG_TYPE_XDP },
	{ "xdpdrv", "xdpdrv", XDP_FLAGS_DRV_MODE, BPF_PROG_TYPE_XDP },
	{ "xdpoffload", "xdpoffload", XDP_FLAGS_HW_MODE, BPF_PROG_TYPE_XDP },
	{ "tcx_ingress", "tcx_ingress", ATTACH_TCX_INGRESS, BPF_PROG_TYPE_SCHED_CLS },
	{ "tcx_egress", "tcx_egress", ATTACH_TCX_EGRESS, BPF_PROG_TYPE_SCHED_CLS },
	{ "tc_ingress", NULL, BPF_TC_INGRESS, BPF_PROG_TYPE_SCHED_CLS },
	{ "tc_egress", NULL, BPF_TC_EGRESS, BPF_PROG_TYPE_SCHED_CLS },
	{},
};

int attach_point_check(const struct attach_point *point, const struct prog *prog, struct error *err)
{
	if (prog->info.type == point->prog_type)
		return 0;
	return hint(err,
		    fail(err, -EINVAL, "%s is of type %s, and %s takes programs of type %s",
			 prog->name, libbpf_bpf_prog_type_str(prog->info.type) ?: "unknown",
			 point->name, libbpf_bpf_prog_type_str(point->prog_type)),
		    "a program's section, or 'type' in 'prog load', gives it its type");
}
