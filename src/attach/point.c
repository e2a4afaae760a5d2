#include "attach/point.h"

#include <bpf/libbpf.h>
#include <linux/if_link.h>

const struct attach_point socket_points[] = {
	{ .name = "sk_skb_stream_parser",
	  .old_name = "stream_parser",
	  .type = BPF_SK_SKB_STREAM_PARSER,
	  .prog_type = BPF_PROG_TYPE_SK_SKB },
	{ .name = "sk_skb_stream_verdict",
	  .old_name = "stream_verdict",
	  .type = BPF_SK_SKB_STREAM_VERDICT,
	  .prog_type = BPF_PROG_TYPE_SK_SKB },
	{ .name = "sk_msg_verdict",
	  .old_name = "msg_verdict",
	  .type = BPF_SK_MSG_VERDICT,
	  .prog_type = BPF_PROG_TYPE_SK_MSG },
	{ .name = "flow_dissector",
	  .old_name = "flow_dissector",
	  .type = BPF_FLOW_DISSECTOR,
	  .prog_type = BPF_PROG_TYPE_FLOW_DISSECTOR },
	{ .name = "sk_skb_verdict",
	  .old_name = "skb_verdict",
	  .type = BPF_SK_SKB_VERDICT,
	  .prog_type = BPF_PROG_TYPE_SK_SKB },
	{},
};

#define CGROUP(name, old_name, type, prog_type) \
	{ "cgroup_" name, old_name, BPF_CGROUP_##type, BPF_PROG_TYPE_##prog_type }
#define UNIX(suffix, attach_type)        \
	{ .name = "cgroup_unix_" suffix, \
	  .type = (attach_type),         \
	  .prog_type = BPF_PROG_TYPE_CGROUP_SOCK_ADDR }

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
	{ .name = "lsm_cgroup",
	  .old_name = NULL,
	  .type = BPF_LSM_CGROUP,
	  .prog_type = BPF_PROG_TYPE_LSM },
	UNIX("connect", 49),
	UNIX("sendmsg", 50),
	UNIX("recvmsg", 51),
	UNIX("getpeername", 52),
	UNIX("getsockname", 53),
	{},
};

const struct attach_point device_points[] = {
	{ .name = "xdp", .old_name = "xdp", .type = 0, .prog_type = BPF_PROG_TYPE_XDP },
	{ .name = "xdpgeneric",
	  .old_name = "xdpgeneric",
	  .type = XDP_FLAGS_SKB_MODE,
	  .prog_type = BPF_PROG_TYPE_XDP },
	{ .name = "xdpdrv",
	  .old_name = "xdpdrv",
	  .type = XDP_FLAGS_DRV_MODE,
	  .prog_type = BPF_PROG_TYPE_XDP },
	{ .name = "xdpoffload",
	  .old_name = "xdpoffload",
	  .type = XDP_FLAGS_HW_MODE,
	  .prog_type = BPF_PROG_TYPE_XDP },
	{ .name = "tcx_ingress",
	  .old_name = "tcx_ingress",
	  .type = ATTACH_TCX_INGRESS,
	  .prog_type = BPF_PROG_TYPE_SCHED_CLS },
	{ .name = "tcx_egress",
	  .old_name = "tcx_egress",
	  .type = ATTACH_TCX_EGRESS,
	  .prog_type = BPF_PROG_TYPE_SCHED_CLS },
	{ .name = "tc_ingress",
	  .old_name = NULL,
	  .type = BPF_TC_INGRESS,
	  .prog_type = BPF_PROG_TYPE_SCHED_CLS },
	{ .name = "tc_egress",
	  .old_name = NULL,
	  .type = BPF_TC_EGRESS,
	  .prog_type = BPF_PROG_TYPE_SCHED_CLS },
	{},
};

int attach_point_check(const struct attach_point *point, const struct prog *prog, struct error *err)
{
	if (prog->info.type == point->prog_type)
		return 0;
	return hint(err,
		    fail(err, -EINVAL, "%s is of type %s, and %s takes programs of type %s",
			 prog->name, prog_type_str(prog->info.type) ?: "unknown", point->name,
			 prog_type_str(point->prog_type)),
		    "a program's section, or 'type' in 'prog load', gives it its type");
}
