/* prog show */
#include <bpf/libbpf.h>

#include "base/cleanup.h"
#include "base/clock.h"
#include "cli/selectors.h"
#include "cmd/commands.h"
#include "cmd/listing.h"
#include "cmd/prog/metadata.h"
#include "kernel/prog.h"

struct args {
	struct selector prog;
};

static void show_heading(struct out *out, const struct prog *prog)
{
	const struct bpf_prog_info *info = &prog->info;
	auto_free char *tag = xasprintf("%016llx", (unsigned long long)prog_tag(info));

	out_u64(out, "id", "%llu: ", info->id);
	out_type(out, libbpf_bpf_prog_type_str(info->type), info->type);
	if (*prog->name)
		out_string(out, "name", "name %s  ", prog->name);
	out_string(out, "tag", "tag %s", tag);
	show_device(out, info->ifindex, info->netns_dev, info->netns_ino);
	out_bool(out, "gpl_compatible", "  gpl", info->gpl_compatible);
	if (info->run_time_ns) {
		out_u64(out, "run_time_ns", " run_time_ns %llu", info->run_time_ns);
		out_u64(out, "run_cnt", " run_cnt %llu", info->run_cnt);
	}
	if (info->recursion_misses)
		out_u64(out, "recursion_misses", " recursion_misses %llu", info->recursion_misses);
}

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

static void show_maps(struct out *out, const struct ids *maps)
{
	if (!maps->len)
		return;
	out_array(out, "map_ids");
	vec_each(id, maps)
		out_u64(out, "", id == maps->at ? "  map_ids %llu" : ",%llu", *id);
	out_end(out);
}

static int show(struct listing *listing, int fd)
{
	cleanup(prog_close) struct prog prog = PROG_INIT;
	const struct bpf_prog_info *info = &prog.info;
	auto_vec struct ids maps = {};
	struct out *out = listing->out;
	int ret = prog_adopt(&prog, fd, listing->ctx->err);

	if (ret)
		return ret;
	prog_map_ids(&prog, &maps);
	out_object(out, NULL);
	show_heading(out, &prog);
	show_load_time(out, info);
	out_u64(out, "bytes_xlated", "\n\txlated %lluB", info->xlated_prog_len);
	out_bool(out, "jited", NULL, info->jited_prog_len);
	if (info->jited_prog_len)
		out_u64(out, "bytes_jited", "  jited %lluB", info->jited_prog_len);
	else
		out_text(out, "  not jited");
	show_memlock(out, fd);
	show_maps(out, &maps);
	show_pins_and_btf(listing, info->id, info->btf_id);
	show_metadata(out, &maps);
	out_text(out, "\n");
	out_end(out);
	return 0;
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;

	return list_objects(ctx, &prog_kind, &args->prog, show);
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
	.examples = "bpfgauge prog show\n"
		    "bpfgauge -j prog show name xdp_firewall | jq .id",
};
