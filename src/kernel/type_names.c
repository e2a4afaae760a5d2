#include "kernel/type_names.h"

#include <bpf/libbpf.h>

#include "base/alloc.h"

#define NAME_IN(names, type) ((type) < ARRAY_SIZE(names) ? (names)[type] : NULL)

const char *prog_type_str(uint32_t type)
{
	static const char *const newer[] = { [32] = "netfilter" };

	return libbpf_bpf_prog_type_str(type) ?: NAME_IN(newer, type);
}

const char *map_type_str(uint32_t type)
{
	static const char *const newer[] = {
		[MAP_TYPE_CGRP_STORAGE] = "cgrp_storage",
		[MAP_TYPE_ARENA] = "arena",
		[MAP_TYPE_INSN_ARRAY] = "insn_array",
		[MAP_TYPE_RHASH] = "rhash",
	};

	return libbpf_bpf_map_type_str(type) ?: NAME_IN(newer, type);
}

const char *link_type_str(uint32_t type)
{
	static const char *const newer[] = {
		[LINK_TYPE_NETFILTER] = "netfilter",
		[LINK_TYPE_TCX] = "tcx",
		[LINK_TYPE_UPROBE_MULTI] = "uprobe_multi",
		[LINK_TYPE_NETKIT] = "netkit",
		[LINK_TYPE_SOCKMAP] = "sockmap",
		[LINK_TYPE_TRACING_MULTI] = "tracing_multi",
	};

	return libbpf_bpf_link_type_str(type) ?: NAME_IN(newer, type);
}

const char *attach_type_str(uint32_t type)
{
	static const char *const newer[] = {
		[ATTACH_STRUCT_OPS] = "struct_ops",
		"netfilter",
		"tcx_ingress",
		"tcx_egress",
		"trace_uprobe_multi",
		"cgroup_unix_connect",
		"cgroup_unix_sendmsg",
		"cgroup_unix_recvmsg",
		"cgroup_unix_getpeername",
		"cgroup_unix_getsockname",
		"netkit_primary",
		"netkit_peer",
		"trace_kprobe_session",
		"trace_uprobe_session",
		"trace_fsession",
		"trace_fentry_multi",
		"trace_fexit_multi",
		"trace_fsession_multi",
	};

	return libbpf_bpf_attach_type_str(type) ?: NAME_IN(newer, type);
}
