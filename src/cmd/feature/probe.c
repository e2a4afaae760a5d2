/* feature probe */
#include <bpf/bpf.h>
#include <bpf/libbpf.h>

#include "cli/params.h"
#include "cmd/commands.h"
#include "cmd/feature/feature_printer.h"
#include "code/insn.h"
#include "kernel/feature.h"
#include "kernel/object.h"

struct args {
	bool kernel, full, unprivileged, macros;
	unsigned int device;
	const char *prefix;
};

static void show_type(struct feature_printer *printer, const char *object, const char *label,
		      const char *name, bool available)
{
	auto_free char *key = xasprintf("have_%s_%s_type", name, object),
		       *subject = xasprintf("eBPF %s %s", label, name);

	feature_print_feature(printer, key, subject, available);
}

/* True if this program type should be probed. Devices can offload only tc and XDP programs. */
static bool should_probe(const struct args *args, uint32_t prog_type)
{
	return !args->device || prog_type == BPF_PROG_TYPE_SCHED_CLS ||
	       prog_type == BPF_PROG_TYPE_XDP;
}

static void show_types(struct feature_printer *printer, const struct args *args)
{
	const char *name;

	feature_print_section(printer, "program_types", "eBPF program types", "eBPF program types");
	for (uint32_t type = 1; (name = libbpf_bpf_prog_type_str(type)); type++)
		if (should_probe(args, type))
			show_type(printer, "prog", "program_type", name,
				  feature_prog_type(type, args->device));
	feature_print_section(printer, "map_types", "eBPF map types", "eBPF map types");
	for (uint32_t type = 1; (name = libbpf_bpf_map_type_str(type)); type++)
		if (!args->device || type == BPF_MAP_TYPE_HASH || type == BPF_MAP_TYPE_ARRAY)
			show_type(printer, "map", "map_type", name,
				  feature_map_type(type, args->device));
}

/* Trying these makes the kernel write a warning to its log. */
static bool is_noisy(int helper)
{
	return helper == BPF_FUNC_trace_printk || helper == BPF_FUNC_trace_vprintk ||
	       helper == BPF_FUNC_probe_write_user;
}

static void show_helpers_of(struct feature_printer *printer, const struct args *args, uint32_t type,
			    const char *name)
{
	auto_free char *key = xasprintf("%s_available_helpers", name);
	bool supported = feature_prog_type(type, args->device), any = false;
	struct out *out = printer->out;

	out_array(out, key);
	if (!printer->prefix)
		out_text(out, "eBPF helpers supported for program type %s:", name);
	for (int id = 1; helper_name(id); id++) {
		bool available;

		if (is_noisy(id) && !args->full)
			continue;
		available = supported && feature_helper(type, id, args->device);
		any |= available;
		if (printer->prefix)
			out_text(out, "#define %sBPF__PROG_TYPE_%s__HELPER_%s %d\n",
				 printer->prefix, name, helper_name(id), available);
		else if (available)
			out_string(out, "", "\n\t- %s", helper_name(id));
	}
	if (!printer->prefix)
		out_text(out, "\n%s",
			 !supported ? "\tProgram type not supported\n" :
			 any	    ? "" :
				      "\tCould not determine which helpers are available\n");
	out_end(out);
}

static void show_helpers(struct feature_printer *printer, const struct args *args)
{
	const char *name, *prefix = printer->prefix;

	feature_print_section(printer, "helpers", "eBPF helper functions", "eBPF helper functions");
	if (prefix)
		out_text(printer->out,
			 "/* For example: #if %sHAVE_PROG_TYPE_HELPER(xdp, bpf_redirect) */\n"
			 "#define %sHAVE_PROG_TYPE_HELPER(prog_type, helper)\t\\\n"
			 "\t%sBPF__PROG_TYPE_ ## prog_type ## __HELPER_ ## helper\n",
			 prefix, prefix, prefix);
	for (uint32_t type = 1; (name = libbpf_bpf_prog_type_str(type)); type++)
		if (should_probe(args, type))
			show_helpers_of(printer, args, type, name);
}

static void show_isa(struct feature_printer *printer, unsigned int device)
{
	feature_print_section(printer, "misc", "miscellaneous eBPF features", "eBPF misc features");
	feature_print_feature(printer, "have_large_insn_limit", "Large program size limit",
			      feature_of_isa(LARGE_PROGRAMS, device));
	feature_print_feature(printer, "have_bounded_loops", "Bounded loop support",
			      feature_of_isa(BOUNDED_LOOPS, device));
	feature_print_feature(printer, "have_v2_isa_extension", "ISA extension v2",
			      feature_of_isa(ISA_V2, device));
	feature_print_feature(printer, "have_v3_isa_extension", "ISA extension v3",
			      feature_of_isa(ISA_V3, device));
	feature_print_feature(printer, "have_v4_isa_extension", "ISA extension v4",
			      feature_of_isa(ISA_V4, device));
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	struct feature_printer printer = { .out = ctx->out,
					   .prefix = args->macros && !ctx->out->json ?
							     args->prefix ?: "" :
							     NULL };
	bool has_syscall = bpf_prog_get_next_id(0, &(uint32_t){ 0 }) != -ENOSYS;
	int ret;

	if ((args->prefix && !args->macros) || (args->kernel && args->device))
		return fail_usage(ctx->err,
				  "'prefix' is for 'macros', and 'kernel' contradicts 'dev'");
	if (!args->unprivileged && !have_privilege())
		return hint(ctx->err,
			    fail(ctx->err, -EPERM, "probing needs privilege (CAP_SYS_ADMIN)"),
			    "run it as root, or add 'unprivileged' to see what others may do");
	ret = args->unprivileged ? feature_act_unprivileged(true) : 0;
	if (ret)
		return fail_sys(ctx->err, ret, "cannot give up privilege");
	out_object(ctx->out, NULL);
	if (!args->device)
		feature_print_system(&printer);
	feature_print_section(&printer, "syscall_config", "system call availability",
			      "System call availability");
	feature_print_feature(&printer, "have_bpf_syscall", "bpf() syscall", has_syscall);
	if (has_syscall) {
		show_types(&printer, args);
		show_helpers(&printer, args);
		show_isa(&printer, args->device);
	}
	feature_print_section(&printer, NULL, NULL, NULL);
	out_end(ctx->out);
	if (args->unprivileged)
		feature_act_unprivileged(false);
	return 0;
}

static const struct param params[] = {
	PARAM("kernel", param_flag, kernel, SHORTENS, "probe the kernel (the default)"),
	PARAM("dev", param_device, device, SHORTENS, "probe what this device can offload instead"),
	PARAM("full", param_flag, full, SHORTENS,
	      "also probe helpers that cause kernel log warnings"),
	PARAM("unprivileged", param_flag, unprivileged, SHORTENS,
	      "probe as a user with no capabilities"),
	PARAM("macros", param_flag, macros, SHORTENS, "print the results as a C header"),
	PARAM("prefix", param_word, prefix, SHORTENS, "start each macro name with this prefix",
	      .syntax = "PREFIX"),
	{},
};

const struct command cmd_feature_probe = {
	.summary = "Find which program types, map types and helpers the kernel has",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge -j feature probe | jq .map_types",
};
