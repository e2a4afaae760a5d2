/* The programs on network devices, as plain data. */
#pragma once

#include <net/if.h>

#include "kernel/object.h"

enum xdp_mode {
	XDP_GENERIC,
	XDP_DRIVER,
	XDP_OFFLOAD,
	N_XDP_MODES
};

extern const char *const xdp_mode_names[N_XDP_MODES];

struct named_prog {
	uint32_t id; /* 0 for classic BPF */
	char *name;  /* may be NULL */
};

struct tc_prog {
	char kind[32]; /* "clsact/ingress", "tcx/egress", or a qdisc's kind */
	struct named_prog prog;
	bool is_tcx; /* or netkit, which works in the same way */
	uint32_t link_id;
	VEC(struct named_prog) actions;
};

struct net_device {
	uint64_t index;
	char name[IF_NAMESIZE];
	uint32_t xdp[N_XDP_MODES];
	VEC(struct tc_prog) tc;
	bool is_netkit;
	bool ingress_only; /* it has an ingress qdisc instead of clsact */
};

struct net_progs {
	VEC(struct net_device) devices; /* by index */
	uint32_t flow_dissector;
};
