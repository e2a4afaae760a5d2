/* cgroup attach, cgroup detach */
#include "attach/cgroup.h"
#include "cli/params.h"
#include "cmd/commands.h"
#include "cmd/points.h"
#include "cmd/selectors.h"
#include "kernel/versions.h"

struct args {
	const char *path;
	const struct attach_point *point;
	struct selector prog;
	bool multi, override;
};

static bool is_attached(const struct args *args, const struct cgroup_progs *attached,
			const struct prog *prog)
{
	vec_each(each, attached)
		if (each->id == prog->info.id && each->point == args->point)
			return true;
	return false;
}

/*
 * The kernel returns EINVAL both if the program is already attached and if it was loaded for
 * another attach type. This finds out which.
 */
static int explain_invalid(const struct args *args, int cgroup, const struct prog *prog,
			   struct error *err)
{
	auto_vec struct cgroup_progs attached = {};
	int ret = cgroup_progs_find(&attached, cgroup, false, err) ?:
			  kernel_check_attach_type(args->point->type, err);

	if (ret)
		return ret;
	if (is_attached(args, &attached, prog))
		return fail(err, -EEXIST, "%s is there already, at %s of %s", prog->name,
			    args->point->name, args->path);
	return hint(err,
		    fail(err, -EINVAL, "%s was loaded for another attach type than %s", prog->name,
			 args->point->name),
		    "its section in the object file gives its attach type");
}

static int explain(const struct args *args, const struct prog *prog, bool attaches, int code,
		   struct error *err)
{
	const char *point = args->point->name;

	if (attaches && code == -EPERM && have_privilege())
		return hint(
			err,
			fail(err, code,
			     "the attach flags of the programs at %s, in %s or above it, forbid this",
			     point, args->path),
			"'cgroup tree' shows them; to share a hook, every program needs 'multi'");
	if (!attaches && code == -EBUSY)
		return hint(err, fail(err, code, "a link holds %s at %s", prog->name, point),
			    "'link show' has its id, for 'link detach'");
	if (!attaches && code == -ENOENT)
		return fail(err, code, "%s is not attached at %s of %s", prog->name, point,
			    args->path);
	return fail_bpf(err, code, "cannot %s %s at %s", attaches ? "attach" : "detach", prog->name,
			point);
}

/* Without 'multi', the kernel would detach whichever program is there. */
static int detach(const struct args *args, int cgroup, const struct prog *prog, struct error *err)
{
	auto_vec struct cgroup_progs attached = {};
	int ret = cgroup_progs_find(&attached, cgroup, false, err);

	if (ret || !is_attached(args, &attached, prog))
		return ret ?: -ENOENT;
	ret = bpf_prog_detach2(prog->fd, cgroup, args->point->type);
	return ret == -ENOENT ? -EBUSY : ret;
}

static int attach_or_detach(const struct args *args, bool attaches, struct error *err)
{
	auto_close int cgroup = cgroup_open(args->path, err);
	cleanup(prog_close) struct prog prog = PROG_INIT;
	int ret = cgroup < 0 ? cgroup : prog_open(&prog, &args->prog, err);

	if (args->multi && args->override)
		return fail_usage(err, "'multi' and 'override' contradict each other");
	ret = ret ?: attach_point_check(args->point, &prog, err);
	if (ret)
		return ret;
	ret = attaches ? bpf_prog_attach(prog.fd, cgroup, args->point->type,
					 args->multi	? BPF_F_ALLOW_MULTI :
					 args->override ? BPF_F_ALLOW_OVERRIDE :
							  0) :
			 detach(args, cgroup, &prog, err);
	if (attaches && ret == -EINVAL)
		return explain_invalid(args, cgroup, &prog, err);
	return ret ? explain(args, &prog, attaches, ret, err) : 0;
}

static int run_attach(const void *args, const struct context *ctx)
{
	return attach_or_detach(args, true, ctx->err);
}

static int run_detach(const void *args, const struct context *ctx)
{
	return attach_or_detach(args, false, ctx->err);
}

#define SHARED_PARAMS                                                                          \
	PARAM(NULL, param_path, path, REQUIRED, "the cgroup's directory", .syntax = "CGROUP"), \
		PARAM(NULL, param_cgroup_point, point, REQUIRED,                               \
		      "the hook to attach to or detach from"),                                 \
		PARAM(NULL, param_prog, prog, REQUIRED, "the program")

const struct command cmd_cgroup_attach = {
	.summary = "Attach a program to a cgroup",
	.params =
		(const struct param[]){
			SHARED_PARAMS,
			PARAM("multi", param_flag, multi, SHORTENS,
			      "allow more programs here and in descendant cgroups"),
			PARAM("override", param_flag, override, SHORTENS,
			      "let a descendant cgroup's program override this one"),
			{},
		},
	.args_size = sizeof(struct args),
	.run = run_attach,
	.examples =
		"bpfgauge cgroup attach /sys/fs/cgroup/web cgroup_inet_ingress name counter multi",
};

const struct command cmd_cgroup_detach = {
	.summary = "Undo 'cgroup attach'",
	.params = (const struct param[]){ SHARED_PARAMS, {} },
	.args_size = sizeof(struct args),
	.run = run_detach,
	.examples = "bpfgauge cgroup detach /sys/fs/cgroup/web cgroup_inet_ingress name counter",
};
