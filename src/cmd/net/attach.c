/* net attach, net detach */
#include "attach/device.h"
#include "attach/net.h"
#include "cli/params.h"
#include "cmd/commands.h"
#include "cmd/points.h"
#include "cmd/selectors.h"

struct args {
	const struct attach_point *point;
	struct selector prog;
	unsigned int device;
	bool overwrite, prepend;
};

static int run_attach(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(prog_close) struct prog prog = PROG_INIT;
	enum placement placement = args->prepend   ? PLACE_FIRST :
				   args->overwrite ? PLACE_INSTEAD :
						     PLACE_LAST;

	if (args->prepend && (args->overwrite || !is_tcx(args->point)))
		return fail_usage(
			ctx->err,
			"'prepend' is only for tcx_ingress and tcx_egress, and excludes 'overwrite'");
	if (args->overwrite && is_tcx(args->point))
		log_warning("tcx keeps the programs that are there, and runs this one after them");
	return prog_open(&prog, &args->prog, ctx->err) ?:
		       device_attach(args->point, args->device, &prog, placement, ctx->err);
}

static int run_detach(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(net_progs_done) struct net_progs net = {};
	int ret = device_detach(args->point, args->device, ctx->err);
	struct error why;

	/*
	 * The kernel reports success even if the named XDP mode had no program, so warn about
	 * programs in the other modes.
	 */
	if (!ret && args->point->prog_type == BPF_PROG_TYPE_XDP &&
	    net_progs_find(&net, args->device, &why))
		log_warning("a program may still be on the device in another mode: %s",
			    why.message);
	vec_each(device, &net.devices)
		for (int mode = 0; mode < N_XDP_MODES; mode++)
			if (device->xdp[mode])
				log_warning("program %u is still on %s, in %s mode",
					    device->xdp[mode], device->name, xdp_mode_names[mode]);
	return ret;
}

const struct command cmd_net_attach = {
	.summary = "Attach a program to a network device, until it is detached",
	.params =
		(const struct param[]){
			PARAM(NULL, param_device_point, point, REQUIRED, "the hook to attach to"),
			PARAM(NULL, param_prog, prog, REQUIRED, "the program"),
			PARAM("dev", param_device, device, REQUIRED | SHORTENS, "the device"),
			PARAM("overwrite", param_flag, overwrite, SHORTENS,
			      "replace the program that is there"),
			PARAM("prepend", param_flag, prepend, SHORTENS,
			      "for tcx: run it before the programs that are there"),
			{},
		},
	.args_size = sizeof(struct args),
	.run = run_attach,
	.examples = "bpfgauge net attach xdp name xdp_firewall dev eth0",
};

const struct command cmd_net_detach = {
	.summary = "Undo 'net attach'",
	.params =
		(const struct param[]){
			PARAM(NULL, param_device_point, point, REQUIRED, "the hook to detach from"),
			PARAM("dev", param_device, device, REQUIRED | SHORTENS, "the device"),
			{},
		},
	.args_size = sizeof(struct args),
	.run = run_detach,
	.examples = "bpfgauge net detach xdp dev eth0",
};
