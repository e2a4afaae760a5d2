/* prog show */
#include <math.h>

#include "base/clock.h"
#include "base/text.h"
#include "cmd/commands.h"
#include "cmd/listing.h"
#include "cmd/prog/metadata.h"
#include "cmd/selectors.h"
#include "kernel/prog.h"

struct args {
	struct selector prog;
};

static void show_load_time(struct out *out, const struct bpf_prog_info *info)
{
	uint64_t boot = clock_ns(CLOCK_REALTIME) - clock_ns(CLOCK_BOOTTIME);
	time_t when = (time_t)((boot + info->load_time) / SECOND);
	char text[64] = "";
	struct tm local;

	strftime(text, sizeof(text), "%FT%T%z", localtime_r(&when, &local));
	out_u64(out, "loaded_at", NULL, when);
	out_string(out, NULL, "\n\tloaded_at %s", text);
	out_u64(out, "uid", "  uid %llu", info->created_by_uid);
}

static void show_row(struct listing *listing, const struct prog *prog, const struct ids *maps)
{
	char attached[256] = "";

	vec_each_with(where, &listing->attachments.all, prog->info.id)
		TEXT_LIST(attached, where->text);
	listing_start_row(listing, prog->info.id, prog_type_str(prog->info.type), prog->info.type);
	listing_add_cell(listing, "%s", *prog->name ? prog->name : "-");
	listing_add_cell(listing, "%zu", prog->info.xlated_prog_len / sizeof(struct bpf_insn));
	if (prog->info.verified_insns)
		listing_add_cell(listing, "%u", prog->info.verified_insns);
	else
		listing_add_cell(listing, "-");
	listing_add_cell(listing, "%zu", maps->len);
	listing_end_row(listing, prog->info.id, attached);
}

static void show_attachments(struct listing *listing, uint32_t id)
{
	out_array(listing->out, "attached");
	vec_each_with(where, &listing->attachments.all, id)
		out_string(listing->out, "", NULL, where->text);
	out_end(listing->out);
}

static int show(struct listing *listing, int fd)
{
	cleanup(prog_close) struct prog prog = PROG_INIT;
	const struct bpf_prog_info *info = &prog.info;
	auto_vec struct ids maps = {};
	struct out *out = listing->out;
	int ret = prog_adopt(&prog, fd, listing->ctx->err);

	ret = ret ?: prog_map_ids(&prog, &maps, listing->ctx->err);
	if (ret)
		return ret;
	if (listing->as_table) {
		show_row(listing, &prog, &maps);
		return 0;
	}
	out_object(out, NULL);
	show_prog_heading(out, &prog);
	show_load_time(out, info);
	/* An offloaded program loses its id when its device is removed. */
	out_bool(out, "orphaned", NULL, !info->id);
	out_u64(out, "bytes_xlated", "\n\txlated %lluB", info->xlated_prog_len);
	out_bool(out, "jited", NULL, info->jited_prog_len);
	if (info->jited_prog_len)
		out_u64(out, "bytes_jited", "  jited %lluB", info->jited_prog_len);
	else
		out_text(out, "  not jited");
	show_memlock(listing, fd);
	out_real(out, "verified_insns", NULL,
		 info->verified_insns ? (double)info->verified_insns : NAN, 0);
	if (maps.len)
		show_ids(out, "map_ids", &maps);
	show_pins_and_btf(listing, info->id, info->btf_id);
	show_owners(listing, info->id);
	if (out->human)
		show_attachments(listing, info->id);
	show_metadata(out, &maps);
	out_text(out, "\n");
	out_end(out);
	return 0;
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;

	return list_objects(ctx, &args->prog,
			    &(struct lister){ .kind = &prog_kind,
					      .show = show,
					      .columns = { "name", "insns", "verified", "maps" },
					      .has_attachments = true });
}

static const struct param params[] = {
	PARAM(NULL, param_prog, prog, 0, "only these programs"),
	{},
};

const struct command cmd_prog_show = {
	.summary = "List the loaded programs",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge -H prog show\n"
		    "bpfgauge -j prog show name xdp_firewall | jq .id",
};
