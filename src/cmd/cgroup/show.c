/* cgroup show, cgroup tree */
#include "attach/cgroup.h"
#include "cli/params.h"
#include "cmd/commands.h"
#include "kernel/btf.h"

struct args {
	const char *path;
	bool effective;
};

struct printer {
	struct out *out;
	bool effective;
	bool started;
};

static const char *flags_name(uint32_t flags)
{
	return flags & BPF_F_ALLOW_MULTI ? "multi" : flags & BPF_F_ALLOW_OVERRIDE ? "override" : "";
}

static void show_prog(const struct printer *printer, const struct cgroup_prog *attached, int level)
{
	cleanup(prog_close) struct prog prog = PROG_INIT;
	struct out *out = printer->out;
	auto_btf struct btf *kernel = NULL;
	struct error why;
	int ret = prog_adopt(&prog, object_open_id(&prog_kind, attached->id, &why), &why);
	uint32_t target_btf_id;

	/* A program that has just been detached and unloaded is left out. */
	if (ret == -ENOENT)
		return;
	if (ret)
		log_warning("program %u is shown with no name: %s", attached->id, why.message);
	target_btf_id = prog.info.attach_btf_id;
	kernel = target_btf_id ? btf__load_vmlinux_btf() : NULL;
	out_object(out, NULL);
	out_u64(out, "id", level ? "    %-8llu" : "%-8llu", attached->id);
	out_string(out, "attach_type", " %-15s", attached->point->name);
	if (!printer->effective)
		out_string(out, "attach_flags", " %-15s", flags_name(attached->flags));
	out_string(out, "name", " %-15s", prog.name);
	out_string(out, "attach_btf_name", " %-15s\n",
		   kernel && target_btf_id < btf__type_cnt(kernel) ?
			   btf_name_of(kernel, target_btf_id) :
			   "");
	out_u64(out, "attach_btf_obj_id", NULL, prog.info.attach_btf_obj_id);
	out_u64(out, "attach_btf_id", NULL, target_btf_id);
	out_end(out);
}

static void show_heading(const struct printer *printer)
{
	out_text(printer->out, "ID       AttachType      %sName           \n",
		 printer->effective ? "" : "AttachFlags     ");
}

static int run_show(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	struct printer printer = { .out = ctx->out, .effective = args->effective };
	auto_close int fd = cgroup_open(args->path, ctx->err);
	auto_vec struct cgroup_progs progs = {};
	int ret = fd < 0 ? fd : cgroup_progs_find(&progs, fd, args->effective, ctx->err);

	if (ret)
		return ret;
	if (progs.len)
		show_heading(&printer);
	out_array(ctx->out, NULL);
	vec_each(prog, &progs)
		show_prog(&printer, prog, 0);
	out_end(ctx->out);
	return 0;
}

/*
 * Prints the heading once. It is called only after the walk has begun, so that nothing is printed
 * if the walk cannot begin.
 */
static void start_tree(struct printer *printer)
{
	if (printer->started)
		return;
	printer->started = true;
	out_text(printer->out, "CgroupPath\n");
	show_heading(printer);
	out_array(printer->out, NULL);
}

static void show_cgroup(void *context, const char *path, int level,
			const struct cgroup_progs *progs)
{
	struct printer *printer = context;

	start_tree(printer);
	out_object(printer->out, NULL);
	out_string(printer->out, "cgroup", "%s\n", path);
	out_array(printer->out, "programs");
	vec_each(prog, progs)
		show_prog(printer, prog, level);
	out_end(printer->out);
	out_end(printer->out);
}

static int run_tree(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	struct printer printer = { .out = ctx->out, .effective = args->effective };
	int ret = cgroups_walk(args->path, args->effective, show_cgroup, &printer, ctx->err);

	if (ret)
		return ret;
	start_tree(&printer);
	out_end(ctx->out);
	return 0;
}

#define EFFECTIVE                                           \
	PARAM("effective", param_flag, effective, SHORTENS, \
	      "include the programs inherited from ancestors")

const struct command cmd_cgroup_show = {
	.summary = "List the programs on a cgroup",
	.params =
		(const struct param[]){
			PARAM(NULL, param_path, path, REQUIRED, "the cgroup's directory",
			      .syntax = "CGROUP"),
			EFFECTIVE,
			{},
		},
	.args_size = sizeof(struct args),
	.run = run_show,
	.examples = "bpfgauge cgroup show /sys/fs/cgroup/system.slice effective",
};

const struct command cmd_cgroup_tree = {
	.summary = "List the programs on every cgroup",
	.params =
		(const struct param[]){
			EFFECTIVE,
			PARAM(NULL, param_path, path, 0,
			      "show only this cgroup and its descendants", .syntax = "CGROUP"),
			{},
		},
	.args_size = sizeof(struct args),
	.run = run_tree,
	.examples = "bpfgauge cgroup tree",
};
