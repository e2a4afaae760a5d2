#include "kernel/retval.h"

#include <linux/bpf.h>
#include <linux/pkt_cls.h>
#include <stddef.h>

#define NAMED(name) \
	case name:  \
		return #name

static const char *xdp_name(int64_t retval)
{
	switch (retval) {
		NAMED(XDP_ABORTED);
		NAMED(XDP_DROP);
		NAMED(XDP_PASS);
		NAMED(XDP_TX);
		NAMED(XDP_REDIRECT);
	default:
		return NULL;
	}
}

static const char *tc_name(int64_t retval)
{
	switch (retval) {
		NAMED(TC_ACT_UNSPEC);
		NAMED(TC_ACT_OK);
		NAMED(TC_ACT_RECLASSIFY);
		NAMED(TC_ACT_SHOT);
		NAMED(TC_ACT_PIPE);
		NAMED(TC_ACT_STOLEN);
		NAMED(TC_ACT_QUEUED);
		NAMED(TC_ACT_REPEAT);
		NAMED(TC_ACT_REDIRECT);
		NAMED(TC_ACT_TRAP);
	default:
		return NULL;
	}
}

static const char *route_name(int64_t retval)
{
	switch (retval) {
		NAMED(BPF_OK);
		NAMED(BPF_DROP);
		NAMED(BPF_REDIRECT);
		NAMED(BPF_LWT_REROUTE);
	default:
		return NULL;
	}
}

const char *retval_name(uint32_t prog_type, int64_t retval)
{
	switch (prog_type) {
	case BPF_PROG_TYPE_XDP:
		return xdp_name(retval);
	case BPF_PROG_TYPE_SCHED_CLS:
	case BPF_PROG_TYPE_SCHED_ACT:
		return tc_name(retval);
	case BPF_PROG_TYPE_LWT_IN:
	case BPF_PROG_TYPE_LWT_OUT:
	case BPF_PROG_TYPE_LWT_XMIT:
	case BPF_PROG_TYPE_LWT_SEG6LOCAL:
	case BPF_PROG_TYPE_FLOW_DISSECTOR:
		return route_name(retval);
	case BPF_PROG_TYPE_SK_SKB:
	case BPF_PROG_TYPE_SK_MSG:
	case BPF_PROG_TYPE_SK_REUSEPORT:
	case BPF_PROG_TYPE_SK_LOOKUP:
		return retval == SK_DROP ? "SK_DROP" : retval == SK_PASS ? "SK_PASS" : NULL;
	default:
		return NULL;
	}
}
