/* link show */
#include "base/text.h"
#include "cmd/commands.h"
#include "cmd/link/newer_fields.h"
#include "cmd/listing.h"
#include "cmd/selectors.h"

struct args {
	struct selector link;
};

static void show_attach_type(struct out *out, uint32_t type)
{
	out_named(out, "attach_type", "attach_type ", attach_type_str(type), type);
}

static void show_iterator(struct out *out, const struct link *link)
{
	static const char *const orders[] = { "order_unspec", "self_only", "descendants_pre",
					      "descendants_post", "ancestors_up" };
	const struct bpf_link_info *info = &link->info;

	out_string(out, "target_name", "target_name %s  ", link->name);
	if (streq(link->name, "bpf_map_elem") || streq(link->name, "bpf_sk_storage_map"))
		out_u64(out, "map_id", "map_id %llu  ", info->iter.map.map_id);
	if (starts_with(link->name, "task") && info->iter.task.tid)
		out_u64(out, "tid", "tid %llu ", info->iter.task.tid);
	else if (starts_with(link->name, "task") && info->iter.task.pid)
		out_u64(out, "pid", "pid %llu ", info->iter.task.pid);
	if (streq(link->name, "cgroup")) {
		out_u64(out, "cgroup_id", "cgroup_id %llu  ", info->iter.cgroup.cgroup_id);
		out_named(out, "order", "order ",
			  info->iter.cgroup.order < ARRAY_SIZE(orders) ?
				  orders[info->iter.cgroup.order] :
				  NULL,
			  info->iter.cgroup.order);
	}
}

static void show_details(struct out *out, const struct link *link)
{
	const struct bpf_link_info *info = &link->info;

	switch (info->type) {
	case BPF_LINK_TYPE_RAW_TRACEPOINT:
		out_string(out, "tp_name", "\n\ttp '%s'  ", link->name);
		break;
	case BPF_LINK_TYPE_TRACING:
		out_named(out, "prog_type", "\n\tprog_type ", prog_type_str(link->prog.type),
			  link->prog.type);
		show_attach_type(out, info->tracing.attach_type);
		out_u64(out, "target_obj_id", NULL, info->tracing.target_obj_id);
		out_u64(out, "target_btf_id", NULL, info->tracing.target_btf_id);
		break;
	case BPF_LINK_TYPE_CGROUP:
		out_u64(out, "cgroup_id", "\n\tcgroup_id %llu  ", info->cgroup.cgroup_id);
		show_attach_type(out, info->cgroup.attach_type);
		break;
	case BPF_LINK_TYPE_ITER:
		show_iterator(out, link);
		break;
	case BPF_LINK_TYPE_NETNS:
		out_u64(out, "netns_ino", "\n\tnetns_ino %llu  ", info->netns.netns_ino);
		show_attach_type(out, info->netns.attach_type);
		break;
	default:
		break;
	}
}

static void show_row(struct listing *listing, const struct link *link)
{
	auto_free char *name = prog_name_of(link->info.prog_id),
		       *target = link_target(link, &listing->attachments.kernel);
	const char *hook = target;
	size_t attached = 0;

	/*
	 * If the program has exactly one attachment, it is this link's, and its description may be
	 * better than the link's own.
	 */
	vec_each_with(where, &listing->attachments.all, link->info.prog_id)
		if (target)
			hook = attached++ ? target : where->text;
	listing_start_row(listing, link->info.id, link_type_str(link->info.type), link->info.type);
	listing_add_cell(listing, name ? "%s (id %u)" : "-", name, link->info.prog_id);
	listing_end_row(listing, link->info.id, hook ?: "");
}

static int show(struct listing *listing, int taken)
{
	auto_close int fd = taken;
	struct out *out = listing->out;
	struct link link;
	int ret = link_read(fd, &link);

	if (ret)
		return fail_bpf(listing->ctx->err, ret, "cannot read the link's details");
	if (listing->as_table) {
		show_row(listing, &link);
		return 0;
	}
	out_object(out, NULL);
	out_u64(out, "id", "%llu: ", link.info.id);
	out_type(out, link_type_str(link.info.type), link.info.type);
	out_u64(out, "prog_id", "prog %llu  ", link.info.prog_id);
	show_details(out, &link);
	ret = show_newer_fields(out, fd, &link, listing->ctx->err);
	if (ret)
		return ret;
	show_pins_and_btf(listing, link.info.id, 0);
	show_owners(listing, link.info.id);
	out_text(out, "\n");
	out_end(out);
	return 0;
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;

	return list_objects(ctx, &args->link,
			    &(struct lister){ .kind = &link_kind,
					      .show = show,
					      .columns = { "program" },
					      .has_attachments = true });
}

static const struct param params[] = {
	PARAM(NULL, param_link, link, 0, "only this link"),
	{},
};

const struct command cmd_link_show = {
	.summary = "List the links, which hold programs where they are attached",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge -H link show",
};
