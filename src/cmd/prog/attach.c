/* prog attach, prog detach */
#include "cmd/commands.h"
#include "cmd/points.h"
#include "cmd/selectors.h"
#include "kernel/map.h"

struct args {
	struct selector prog, map;
	const struct attach_point *point;
};

static int open_target(struct map *map, const struct args *args, struct error *err)
{
	int ret;

	if (args->point->type == BPF_FLOW_DISSECTOR)
		return args->map.by ? fail_usage(err, "a flow dissector takes no map") : 0;
	if (!args->map.by)
		return fail_usage(err, "%s needs the MAP of sockets to attach to",
				  args->point->name);
	ret = map_adopt(map, object_open_one(&map_kind, &args->map, err), err);
	if (!ret && map->info.type != BPF_MAP_TYPE_SOCKMAP &&
	    map->info.type != BPF_MAP_TYPE_SOCKHASH)
		return fail(err, -EINVAL, "%s is of type %s, and %s needs a sockmap or sockhash",
			    map->name, map_type_name(map->info.type), args->point->name);
	return ret;
}

static int attach_or_detach(const struct args *args, bool attaches, struct error *err)
{
	cleanup(prog_close) struct prog prog = PROG_INIT;
	cleanup(map_close) struct map map = MAP_INIT;
	int ret = open_target(&map, args, err) ?: prog_open(&prog, &args->prog, err);
	int target = args->map.by ? map.fd : 0;

	ret = ret ?: attach_point_check(args->point, &prog, err);
	if (ret)
		return ret;
	ret = attaches ? bpf_prog_attach(prog.fd, target, args->point->type, 0) :
			 bpf_prog_detach2(prog.fd, target, args->point->type);
	if (ret == -ENOENT)
		return fail(err, ret, "%s is not attached there as %s", prog.name,
			    args->point->name);
	return ret ? fail_bpf(err, ret, "cannot %s %s as %s", attaches ? "attach" : "detach",
			      prog.name, args->point->name) :
		     0;
}

static int run_attach(const void *args, const struct context *ctx)
{
	return attach_or_detach(args, true, ctx->err);
}

static int run_detach(const void *args, const struct context *ctx)
{
	return attach_or_detach(args, false, ctx->err);
}

static const struct param params[] = {
	PARAM(NULL, param_prog, prog, REQUIRED, "the program"),
	PARAM(NULL, param_socket_point, point, REQUIRED, "the attach type"),
	PARAM(NULL, param_map, map, 0, "the sockmap or sockhash; none for a flow dissector"),
	{},
};

const struct command cmd_prog_attach = {
	.summary = "Attach a program to a map of sockets, or as the flow dissector",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run_attach,
	.examples = "bpfgauge prog attach name redirect sk_msg_verdict name sockets",
};

const struct command cmd_prog_detach = {
	.summary = "Undo 'prog attach'",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run_detach,
	.examples = "bpfgauge prog detach name redirect sk_msg_verdict name sockets",
};
