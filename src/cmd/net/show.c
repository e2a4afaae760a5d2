/* net show */
#include "attach/net.h"
#include "cli/params.h"
#include "cmd/commands.h"
#include "cmd/link/fields.h"

struct args {
	unsigned int device;
};

static void start_entry(struct out *out, const struct net_device *device)
{
	out_object(out, NULL);
	out_string(out, "devname", "%s", device->name);
	out_u64(out, "ifindex", "(%llu)", device->index);
}

static void end_entry(struct out *out)
{
	out_text(out, "\n");
	out_end(out);
}

static void show_xdp(struct out *out, const struct net_device *device)
{
	int count =
		!!device->xdp[XDP_GENERIC] + !!device->xdp[XDP_DRIVER] + !!device->xdp[XDP_OFFLOAD];

	if (!count)
		return;
	start_entry(out, device);
	if (count > 1)
		out_array(out, "multi_attachments");
	for (int mode = 0; mode < N_XDP_MODES; mode++) {
		if (!device->xdp[mode])
			continue;
		if (count > 1)
			out_object(out, NULL);
		out_string(out, "mode", " %s", xdp_mode_names[mode]);
		out_u64(out, "id", " id %llu", device->xdp[mode]);
		if (count > 1)
			out_end(out);
	}
	if (count > 1)
		out_end(out);
	end_entry(out);
}

static void show_prog(struct out *out, const struct named_prog *prog, const char *name_format,
		      const char *id_key)
{
	if (prog->name)
		out_string(out, "name", name_format, prog->name);
	if (prog->id) {
		out_text(out, " %s", id_key);
		out_u64(out, id_key, " %llu", prog->id);
	}
}

static void show_tc(struct out *out, const struct net_device *device, const struct tc_prog *each)
{
	start_entry(out, device);
	out_string(out, "kind", " %s", each->kind);
	show_prog(out, &each->prog, " %s", each->is_tcx ? "prog_id" : "id");
	if (each->link_id)
		out_u64(out, "link_id", " link_id %llu", each->link_id);
	if (each->actions.len) {
		out_array(out, "act");
		out_text(out, " act [");
		vec_each(action, &each->actions) {
			out_object(out, NULL);
			out_text(out, "{");
			show_prog(out, action, "%s", "id");
			out_text(out, "}");
			out_end(out);
		}
		out_text(out, "] ");
		out_end(out);
	}
	end_entry(out);
}

static void start_section(struct out *out, const char *name)
{
	out_array(out, name);
	out_text(out, "%s:\n", name);
}

/* Netfilter programs are found only by their links, which do not say what namespace they are in. */
static int show_netfilter(struct out *out, struct error *err)
{
	const char *heading = "netfilter:\n";
	int fd;

	out_array(out, "netfilter");
	for (uint32_t id = 0; (fd = object_next(&link_kind, &id, err)) >= 0;) {
		struct link link;
		int ret = link_read(fd, &link);

		close(fd);
		if (ret)
			return fail_bpf(err, ret, "cannot read link %u", id);
		if (link.info.type != LINK_TYPE_NETFILTER)
			continue;
		out_text(out, "%s", heading);
		heading = "";
		out_object(out, NULL);
		show_netfilter_fields(out, &link);
		out_u64(out, "id", " prog_id %llu", link.info.prog_id);
		out_end(out);
	}
	out_text(out, "%s", *heading ? "" : "\n");
	out_end(out);
	return fd == -ENOENT ? 0 : fd;
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(net_progs_done) struct net_progs net = {};
	struct out *out = ctx->out;
	int ret = net_progs_find(&net, args->device, ctx->err);

	if (ret)
		return ret;
	out_array(out, NULL);
	out_object(out, NULL);
	start_section(out, "xdp");
	vec_each(device, &net.devices)
		show_xdp(out, device);
	end_entry(out);
	start_section(out, "tc");
	vec_each(device, &net.devices)
		vec_each(each, &device->tc)
			show_tc(out, device, each);
	end_entry(out);
	start_section(out, "flow_dissector");
	if (net.flow_dissector) {
		out_object(out, NULL);
		out_u64(out, "id", "id %llu", net.flow_dissector);
		out_end(out);
	}
	end_entry(out);
	ret = show_netfilter(out, ctx->err);
	if (ret)
		return ret;
	out_end(out);
	out_end(out);
	return 0;
}

static const struct param params[] = {
	PARAM("dev", param_device, device, SHORTENS, "only this device"),
	{},
};

const struct command cmd_net_show = {
	.summary =
		"List the programs on network devices: XDP, tc, tcx and netkit; and on netfilter",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge net show dev eth0",
};
