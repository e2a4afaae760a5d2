/* feature profile */
#include "profile/profile.h"
#include "attach/device.h"
#include "base/text.h"
#include "base/tool.h"
#include "cmd/commands.h"
#include "kernel/container.h"
#include "kernel/symbol_table.h"
#include "kernel/test_run.h"
#include "kernel/tracefs.h"
#include "perf/counters.h"
#include "perf/event_names.h"
#include "print/table.h"
#include "record/sampled_event.h"

/* Each try_*() function tries one feature, and fails with the error that real use would give. */

static int try_method(const char *name, struct error *err)
{
	cleanup(empty_close) struct empty empty = EMPTY_INIT;
	cleanup(metrics_done) struct metrics metrics = {};
	cleanup(profile_freep) struct profile *profile = NULL;
	struct selector selector = { .by = BY_ID };
	struct profile_opts opts = {
		.selectors = &selector, .n_selectors = 1, .metrics = &metrics, .method = name
	};
	int ret = empty_load(&empty, BPF_PROG_TYPE_SOCKET_FILTER, err);

	selector.id = empty.prog.info.id;
	ret = ret ?: metrics_parse(&metrics, (const char *[]){ "time" }, 1, err);
	ret = ret ?: profile_new(&profile, &opts, err);
	return ret ?: profile_start(profile, err);
}

static int try_event(const char *name, struct error *err)
{
	cleanup(metrics_done) struct metrics metrics = {};
	cleanup(counters_done) struct counters counters = { .pmus = &metrics.pmus };
	int ret = metrics_parse(&metrics, &name, 1, err);

	vec_add(&counters.list)->event = &metrics.at->event;
	ret = ret ?: counters_plan(&counters, err);
	if (ret || !counters.list.at->refusal)
		return ret;
	return hint(err, fail(err, -ENOENT, "%s", counters.list.at->refusal), "%s",
		    metrics.pmus.n_core ?
			    "'bpfgauge prog profile help' lists what this machine can count" :
			    "use 'time', or turn on the VM's virtual PMU");
}

static int try_sampling(const char *name, struct error *err)
{
	cleanup(pmus_done) struct pmus pmus = {};
	struct sampling_opts sampling = { .branches = streq(name, "branch records") };
	cleanup(sampled_event_done) struct sampled_event sampled = {
		.source.name = sampling.branches ? "cycles" : "cpu-clock"
	};
	struct perf_event_attr attr;
	auto_close int fd = -1;
	int ret = sampling.branches ? 0 : filter_parse(&sampled.filter, "pid > 0", err),
	    cpu = sched_getcpu();

	pmus_read(&pmus, PMU_DIRECTORY);
	ret = ret ?: sampled_event_prepare(&sampled, &sampling, &pmus, err);
	if (ret)
		return ret;
	fd = sample_source_attr(&sampled.source, &pmus, cpu, &attr) ? event_open(&attr, cpu, -1) :
								      -ENOENT;
	return fd < 0 ? fail_to_sample(&sampled.source, &pmus, cpu, fd, err) : 0;
}

static int try_symbols(const char *name, struct error *err)
{
	cleanup(symbols_done) struct symbols symbols = {};

	return symbols_read(&symbols, err);
}

static int try_clang(const char *name, struct error *err)
{
	auto_close int fd = tool_run(
		(char *[]){ getenv("CLANG") ?: "clang", "-target", "bpf", "-E", "-", NULL }, -1,
		(int[]){ -1 }, err);

	return fd < 0 ? hint(err, fd,
			     "install clang and libbpf's headers; a .o file needs neither") :
			0;
}

static int try_tracepoints(const char *name, struct error *err)
{
	auto_fclose FILE *file = tracepoint_open("syscalls:sys_enter_close", "id");

	if (file)
		return 0;
	return tracefs_check(err) ?:
		       hint(err, fail(err, -ENOENT, "this kernel has no system call tracepoints"),
			    "use SEC(\"raw_tp/sys_enter\")");
}

static int try_kprobes(const char *name, struct error *err)
{
	return access(PMU_DIRECTORY "/kprobe", F_OK) ?
		       hint(err, fail(err, -ENOENT, "this kernel was built without kprobes"),
			    "use a tracepoint") :
		       0;
}

static int try_owners(const char *name, struct error *err)
{
	const char *reason = processes_hidden();

	return reason ? hint(err, fail(err, -EPERM, "some processes are hidden"), "%s", reason) : 0;
}

static int try_tcx(const char *name, struct error *err)
{
	return device_check_tcx(err);
}

static const struct trial {
	const char *kind, *name;
	int (*try)(const char *name, struct error *err);
} trials[] = {
	{ "method", "stats", try_method },
	{ "method", "probe", try_method },
	{ "method", "sample", try_method },
	{ "event", "cycles", try_event },
	{ "event", "instructions", try_event },
	{ "event", "l1d_loads", try_event },
	{ "event", "llc_misses", try_event },
	{ "event", "itlb_misses", try_event },
	{ "event", "dtlb_misses", try_event },
	{ "event", "cpu-clock", try_event },
	{ "feature", "kernel symbols", try_symbols },
	{ "feature", "sample filter", try_sampling },
	{ "feature", "branch records", try_sampling },
	{ "feature", "source files", try_clang },
	{ "feature", "tracepoints", try_tracepoints },
	{ "feature", "kprobes", try_kprobes },
	{ "feature", "owners", try_owners },
	{ "feature", "tcx", try_tcx },
};

static int run(const void *args, const struct context *ctx)
{
	enum {
		KIND,
		NAME,
		RESULT,
		AVAILABLE,
		REASON,
		REMEDY
	};
	static const struct column columns[] = {
		[KIND] = { .heading = "", .key = "kind" },
		[NAME] = { .heading = "", .key = "name", .width = 15 },
		[RESULT] = { .heading = "" },
		[AVAILABLE] = { .key = "available" },
		[REASON] = { .key = "reason" },
		[REMEDY] = { .key = "remedy" },
	};
	cleanup(table_done) struct table table;

	table_init(&table, ctx->out, columns, ARRAY_SIZE(columns));
	table.gap = 1;
	table.no_heading = true;
	for (const struct trial *trial = trials; trial < trials + ARRAY_SIZE(trials); trial++) {
		struct error why = {};
		bool works = !explain_privilege(&why, trial->try(trial->name, &why));
		const char *remedy = *why.hint ? why.hint : "'method auto' uses what works";

		table_add_row(&table, 0);
		table_put_text(&table, KIND, trial->kind);
		table_put_text(&table, NAME, trial->name);
		table_put_bool(&table, AVAILABLE, works);
		table_put_format(&table, RESULT, works ? "works" : "no: %s", why.message);
		if (works)
			continue;
		table_put_text(&table, REASON, why.message);
		table_put_text(&table, REMEDY, remedy);
		if (!ctx->out->json) {
			table_add_row(&table, 0);
			table_put_format(&table, RESULT, "    %s", remedy);
		}
	}
	table_print(&table, NULL);
	return 0;
}

const struct command cmd_feature_profile = {
	.summary = "Find which of bpfgauge's methods, events and features work here",
	.run = run,
	.examples = "bpfgauge feature profile",
};
