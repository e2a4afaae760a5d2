#include "cmd/feature/feature_printer.h"

#include <ctype.h>
#include <sys/utsname.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/text.h"
#include "maps/text_reader.h"

void feature_print_section(struct feature_printer *printer, const char *key, const char *doing,
			   const char *title)
{
	if (printer->in_section) {
		out_text(printer->out, "\n");
		out_end(printer->out);
	}
	printer->in_section = key;
	if (!key)
		return;
	out_object(printer->out, key);
	out_text(printer->out, printer->prefix ? "/*** %s ***/\n" : "Scanning %s...\n",
		 printer->prefix ? title : doing);
}

void feature_print_feature(struct feature_printer *printer, const char *key, const char *subject,
			   bool available)
{
	struct out *out = printer->out;

	out_bool(out, key, NULL, available);
	if (!printer->prefix) {
		out_text(out, "%s is %savailable\n", subject, available ? "" : "NOT ");
		return;
	}
	out_text(out, "#define %s%s", printer->prefix, available ? "" : "NO_");
	for (; *key; key++)
		out_text(out, "%c", toupper((unsigned char)*key));
	out_text(out, "\n");
}

static const struct setting {
	const char *directory, *name, *subject;
	const char *meanings[3];
} settings[] = {
	{ "kernel",
	  "unprivileged_bpf_disabled",
	  "bpf() syscall",
	  { "for unprivileged users is enabled",
	    "restricted to privileged users (without recovery)",
	    "restricted to privileged users (admin can change)" } },
	{ "net/core",
	  "bpf_jit_enable",
	  "JIT compiler",
	  { "is disabled", "is enabled", "is enabled with debugging traces in kernel logs" } },
	{ "net/core",
	  "bpf_jit_harden",
	  "JIT compiler hardening",
	  { "is disabled", "is enabled for unprivileged users", "is enabled for all users" } },
	{ "net/core",
	  "bpf_jit_kallsyms",
	  "JIT compiler kallsyms exports",
	  { "are disabled", "are enabled for root" } },
	{ "net/core", "bpf_jit_limit",
	  "Global memory limit for JIT compiler for unprivileged users" },
};

/*
 * As in bpftool, a sysctl that cannot be read is -1 in JSON. That happens outside the initial
 * network namespace, for example.
 */
static void show_setting(struct out *out, const struct setting *setting)
{
	auto_free char *text = file_line("/proc/sys/%s/%s", setting->directory, setting->name);
	long value = text ? strtol(text, NULL, 10) : -1;

	if (out->json)
		json_write_i64(json_write_key(&out->writer, setting->name), value);
	else if (!text)
		out_text(out, "%s: %s cannot be read from here\n", setting->subject, setting->name);
	else if ((unsigned long)value < ARRAY_SIZE(setting->meanings) && setting->meanings[value])
		out_text(out, "%s %s\n", setting->subject, setting->meanings[value]);
	else
		out_text(out, "%s is %ld%s\n", setting->subject, value,
			 *setting->meanings ? "" : " bytes");
}

static const char *const build_options[] = {
	"BPF",
	"BPF_SYSCALL",
	"HAVE_EBPF_JIT",
	"BPF_JIT",
	"BPF_JIT_ALWAYS_ON",
	"DEBUG_INFO_BTF",
	"DEBUG_INFO_BTF_MODULES",
	"CGROUPS",
	"CGROUP_BPF",
	"CGROUP_NET_CLASSID",
	"SOCK_CGROUP_DATA",
	"BPF_EVENTS",
	"KPROBE_EVENTS",
	"UPROBE_EVENTS",
	"TRACING",
	"FTRACE_SYSCALLS",
	"FUNCTION_ERROR_INJECTION",
	"BPF_KPROBE_OVERRIDE",
	"NET",
	"XDP_SOCKETS",
	"LWTUNNEL_BPF",
	"NET_ACT_BPF",
	"NET_CLS_BPF",
	"NET_CLS_ACT",
	"NET_SCH_INGRESS",
	"XFRM",
	"IP_ROUTE_CLASSID",
	"IPV6_SEG6_BPF",
	"BPF_LIRC_MODE2",
	"BPF_STREAM_PARSER",
	"NETFILTER_XT_MATCH_BPF",
	"BPFILTER",
	"BPFILTER_UMH",
	"TEST_BPF",
	"HZ",
};

typedef char option_value[32];

/* Returns false if the kernel's configuration cannot be read. */
static bool read_build_options(option_value *values)
{
	cleanup(text_reader_close) struct text_reader input = {};
	auto_free char *path = NULL;
	struct utsname machine;
	struct error unread;
	char *line;
	int ret;

	uname(&machine);
	path = xasprintf("/boot/config-%s", machine.release);
	if (text_reader_open(&input, access(path, R_OK) ? "/proc/config.gz" : path, &unread))
		return false;
	while ((ret = text_reader_line(&input, &line, &unread)) > 0) {
		const char *name = strsep(&line, "=");

		for (size_t i = 0;
		     line && starts_with(name, "CONFIG_") && i < ARRAY_SIZE(build_options); i++)
			if (streq(name + strlen("CONFIG_"), build_options[i]))
				TEXT_APPEND(values[i], "%s", line);
	}
	return ret == 0;
}

static void show_build_option(struct feature_printer *printer, const char *option,
			      const char *value, bool known)
{
	auto_free char *name = xasprintf("CONFIG_%s", option);
	struct out *out = printer->out;

	if (out->json)
		out_string(out, name, NULL, *value ? value : NULL);
	else if (printer->prefix && *value && streq(option, "HZ"))
		out_text(out, "#define %s%s %s\n", printer->prefix, name, value);
	else if (!printer->prefix && known)
		out_text(out, "%s is %s%s\n", name, *value ? "set to " : "not set", value);
}

void feature_print_system(struct feature_printer *printer)
{
	option_value values[ARRAY_SIZE(build_options)] = {};
	bool known = read_build_options(values);

	if (!known)
		log_warning(
			"the kernel's build options are unknown: there is no /boot/config-* for it, and no /proc/config.gz");
	feature_print_section(printer, "system_config", "system configuration",
			      "Misc kernel config items");
	for (size_t i = 0; !printer->prefix && i < ARRAY_SIZE(settings); i++)
		show_setting(printer->out, &settings[i]);
	for (size_t i = 0; i < ARRAY_SIZE(build_options); i++)
		show_build_option(printer, build_options[i], values[i], known);
}
