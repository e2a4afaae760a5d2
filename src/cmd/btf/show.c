/* btf show */
#include "cmd/commands.h"
#include "cmd/listing.h"
#include "cmd/selectors.h"
#include "kernel/btf_object.h"
#include "kernel/map.h"
#include "kernel/prog.h"

struct args {
	struct selector btf;
};

struct users {
	struct user {
		uint32_t id, btf_id;
		const struct object_kind *kind;
	} *at;
	size_t len, cap;
};

static int find_users(struct users *users, const struct object_kind *kind, struct error *err)
{
	struct bpf_prog_info prog;
	struct bpf_map_info map;
	uint32_t id = 0;
	int fd;

	while ((fd = object_next(kind, &id, err)) >= 0) {
		if (kind == &prog_kind ? !prog_read_info(fd, &prog) : !map_read_info(fd, &map))
			*vec_add(users) =
				(struct user){ .id = id,
					       .btf_id = kind == &prog_kind ? prog.btf_id :
									      map.btf_id,
					       .kind = kind };
		close(fd);
	}
	return fd == -ENOENT ? 0 : fd;
}

static void show_users(struct listing *listing, const char *key, const struct object_kind *kind,
		       uint32_t id)
{
	auto_vec struct ids ids = {};

	vec_each(user, (const struct users *)listing->context)
		if (user->kind == kind && user->btf_id == id)
			*vec_add(&ids) = user->id;
	show_ids(listing->out, key, &ids);
}

static int show(struct listing *listing, int taken)
{
	auto_close int fd = taken;
	struct out *out = listing->out;
	struct btf_details details;
	const struct bpf_btf_info *info = &details.info;
	int ret = btf_read_details(fd, &details);

	if (ret)
		return fail_bpf(listing->ctx->err, ret, "cannot read the BTF object's details");
	out_object(out, NULL);
	out_u64(out, "id", "%llu: ", info->id);
	out_string(out, NULL, info->kernel_btf ? "name [%s]  " : "name %s  ",
		   *details.name ? details.name : "<anon>");
	out_u64(out, "size", "size %lluB", info->btf_size);
	show_users(listing, "prog_ids", &prog_kind, info->id);
	show_users(listing, "map_ids", &map_kind, info->id);
	show_owners(listing, info->id);
	out_bool(out, "kernel", NULL, info->kernel_btf);
	if (*details.name)
		out_string(out, "name", NULL, details.name);
	out_text(out, "\n");
	out_end(out);
	return 0;
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	auto_vec struct users users = {};
	int ret =
		find_users(&users, &prog_kind, ctx->err) ?: find_users(&users, &map_kind, ctx->err);

	if (ret)
		return ret;
	return list_objects(
		ctx, &args->btf,
		&(struct lister){ .kind = &btf_object_kind, .show = show, .context = &users });
}

static const struct param params[] = {
	PARAM(NULL, param_btf, btf, 0, "show only this BTF object"),
	{},
};

const struct command cmd_btf_show = {
	.summary = "List the BTF objects, and what uses each",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge btf show",
};
