#include "attach/device.h"

#include <bpf/libbpf.h>
#include <linux/if_link.h>
#include <net/if.h>

#include "attach/net.h"
#include "kernel/libbpf_log.h"

/*
 * The handle and priority of our one classic tc filter in each direction. The priority puts it
 * after the filters whose priority tc picks automatically.
 */
#define FILTER_HANDLE 0xb9f
#define FILTER_PRIORITY 49153

/* BPF_F_BEFORE, which is newer than our headers. With no other program named, it means first. */
#define TCX_BEFORE (1 << 3)

static int attach_filter(struct bpf_tc_hook *hook, int fd, bool overwrite)
{
	LIBBPF_OPTS(bpf_tc_opts, filter, .prog_fd = fd, .handle = FILTER_HANDLE,
		    .priority = FILTER_PRIORITY, .flags = overwrite ? BPF_TC_F_REPLACE : 0);
	int made = bpf_tc_hook_create(hook), ret;

	if (made && made != -EEXIST)
		return made;
	libbpf_log_clear();
	ret = bpf_tc_attach(hook, &filter);
	hook->attach_point = BPF_TC_INGRESS | BPF_TC_EGRESS;
	if (ret && !made)
		bpf_tc_hook_destroy(hook);
	return ret;
}

/* With no PROG, it detaches. */
static int attach_or_detach(const struct attach_point *point, unsigned int device,
			    const struct prog *prog, enum placement placement)
{
	bool overwrite = placement == PLACE_INSTEAD;
	LIBBPF_OPTS(bpf_tc_hook, hook, .ifindex = (int)device, .attach_point = point->type);
	LIBBPF_OPTS(bpf_tc_opts, filter, .handle = FILTER_HANDLE, .priority = FILTER_PRIORITY);

	libbpf_log_clear();
	if (point->prog_type == BPF_PROG_TYPE_XDP)
		return bpf_xdp_attach(
			(int)device, prog ? prog->fd : -1,
			point->type | (prog && !overwrite ? XDP_FLAGS_UPDATE_IF_NOEXIST : 0), NULL);
	if (is_tcx(point))
		return prog ? bpf_prog_attach(prog->fd, (int)device, point->type,
					      placement == PLACE_FIRST ? TCX_BEFORE : 0) :
			      bpf_prog_detach((int)device, point->type);
	return prog ? attach_filter(&hook, prog->fd, overwrite) : bpf_tc_detach(&hook, &filter);
}

int device_check_tcx(struct error *err)
{
	uint32_t flags, count = 0;
	int ret = bpf_prog_query((int)if_nametoindex("lo"), ATTACH_TCX_INGRESS, 0, &flags, NULL,
				 &count);

	if (ret == -EINVAL)
		return hint(err,
			    fail(err, ret, "this kernel has no tcx, which came with Linux 6.6"),
			    "tc_ingress and tc_egress work on any kernel");
	return ret ? fail_bpf(err, ret, "cannot ask whether this kernel has tcx") : 0;
}

static int explain(const struct attach_point *point, unsigned int device, const struct prog *prog,
		   int code, struct error *err)
{
	char name[IF_NAMESIZE] = "";
	int ret;

	if_indextoname(device, name);
	if (is_tcx(point) && code == -EINVAL && device_check_tcx(err))
		return code;
	if (!prog && (code == -ENOENT || code == -EINVAL) && point->prog_type != BPF_PROG_TYPE_XDP)
		return hint(
			err,
			fail(err, code, "'net attach' has put nothing at %s of %s", point->name,
			     name),
			"'net show' lists what is there; tc(8) removes other filters, and 'link detach' removes links");
	ret = prog ? fail_bpf(err, code, "cannot attach %s at %s of %s", prog->name, point->name,
			      name) :
		     fail_bpf(err, code, "cannot detach from %s of %s", point->name, name);
	error_keep_tail(err, libbpf_log_warnings());
	if (code == -EBUSY || code == -EEXIST)
		return hint(err, ret, "'net show' lists what is there; %s'link detach' ends a link",
			    prog && !is_tcx(point) ?
				    "'overwrite' replaces a program of the same mode, and " :
				    "");
	return code == -EOPNOTSUPP ? hint(err, ret, "xdpgeneric works on any device") : ret;
}

/*
 * Refuses tc_egress on a device with an ingress qdisc, which would treat the filter as an ingress
 * one.
 */
static int check_qdisc(const struct attach_point *point, unsigned int device, struct error *err)
{
	cleanup(net_progs_done) struct net_progs net = {};
	int ret;

	if (point->prog_type != BPF_PROG_TYPE_SCHED_CLS || point->type != BPF_TC_EGRESS)
		return 0;
	ret = net_progs_find(&net, device, err);
	if (ret || !net.devices.len || !net.devices.at->ingress_only)
		return ret;
	return hint(err,
		    fail(err, -EINVAL, "%s has an ingress qdisc, which has no egress side",
			 net.devices.at->name),
		    "use tcx_egress, or replace that qdisc with clsact");
}

int device_attach(const struct attach_point *point, unsigned int device, const struct prog *prog,
		  enum placement placement, struct error *err)
{
	int ret = attach_point_check(point, prog, err) ?: check_qdisc(point, device, err);

	if (ret)
		return ret;
	ret = attach_or_detach(point, device, prog, placement);
	return ret ? explain(point, device, prog, ret, err) : 0;
}

int device_detach(const struct attach_point *point, unsigned int device, struct error *err)
{
	int ret = check_qdisc(point, device, err);

	if (ret)
		return ret;
	ret = attach_or_detach(point, device, NULL, PLACE_LAST);
	return ret ? explain(point, device, NULL, ret, err) : 0;
}
