/* link show */
#include "cmd/commands.h"
#include "cmd/link/fields.h"
#include "cmd/listing.h"
#include "cmd/selectors.h"

struct args {
	struct selector link;
};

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
	SHOW_TYPE(out, "type", "", link, link.info.type);
	out_u64(out, "prog_id", link.info.type == BPF_LINK_TYPE_STRUCT_OPS ? NULL : "prog %llu  ",
		link.info.prog_id);
	ret = show_link_fields(out, fd, &link, listing->ctx->err);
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
