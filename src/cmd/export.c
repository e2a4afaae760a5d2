/* export */
#include <sys/stat.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/params.h"
#include "cmd/commands.h"
#include "cmd/metrics.h"
#include "export/prometheus.h"

struct args {
	struct selection progs;
	struct metric_names metrics;
	uint64_t interval;
	struct optional_u32 count;
	double duty, budget;
	const char *path;
};

/* A pipe or device stays open. A regular file is replaced by a new one on each write. */
static int write_file(struct new_file *file, const struct exporter *exporter, struct error *err)
{
	int ret = file->direct ? 0 : new_file_open(file, file->path, 0644, err);

	if (ret)
		return ret;
	/* node_exporter runs as another user, so make the file readable whatever the umask is. */
	if (!file->direct && !file->kept_mode)
		fchmod(fileno(file->stream), 0644);
	out_prometheus(&(struct out){ .writer.file = file->stream }, exporter);
	ret = new_file_commit(file, err);
	if (!file->direct)
		new_file_close(file);
	return ret;
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(metrics_done) struct metrics metrics = {};
	cleanup(exporter_close) struct exporter exporter = EXPORTER_INIT;
	cleanup(new_file_close) struct new_file file = {};
	const char *path = args->path && !streq(args->path, "-") ? args->path : NULL;
	uint64_t periods = args->count.given ? args->count.value : args->interval ? UINT64_MAX : 1;
	struct profile_opts opts = {
		.selectors = args->progs.selectors.at,
		.n_selectors = args->progs.all ? 0 : args->progs.selectors.len,
		.metrics = &metrics,
		.duty = args->duty,
		.budget = args->budget,
		.interval = args->interval ?: SECOND,
	};
	int ret = metrics_parse(&metrics, args->metrics.at ?: (const char *[]){ "time" },
				args->metrics.len ?: 1, ctx->err);

	metrics.n_asked = metrics.len;
	ret = ret ?: check_duty_and_budget(args->duty, args->budget, ctx->err);
	if (!ret && path)
		ret = new_file_open(&file, path, 0644, ctx->err);
	if (!file.direct)
		new_file_close(&file);
	if (!path)
		out_start_lines(ctx->out);
	ret = ret ?: exporter_open(&exporter, &opts, ctx->err);
	while (!ret && periods-- && !exporter.watch.ended) {
		ret = exporter_measure(&exporter, ctx->err);
		if (!ret && !path)
			out_prometheus(ctx->out, &exporter);
		if (!ret)
			ret = path ? write_file(&file, &exporter, ctx->err) :
				     out_end_line(ctx->out, ctx->err);
	}
	return ret;
}

static const struct param params[] = {
	PARAM(NULL, param_progs, progs, REPEATS, "only these programs, and their maps",
	      .syntax = "PROG"),
	PARAM(NULL, param_metrics, metrics, REPEATS,
	      "counters to export besides run count and run time"),
	PARAM("interval", param_duration, interval, 0,
	      "write once per period of this length, until stopped"),
	PARAM("count", param_count, count, 0, "stop after this many periods"),
	PARAM("duty", param_share, duty, 0, "measure only during this percentage of each period"),
	PARAM("budget", param_share, budget, 0, "let measuring cost only this share of one CPU"),
	PARAM("file", param_path, path, 0, "replace this file each time", .syntax = "PATH"),
	{},
};

const struct command cmd_export = {
	.summary = "Write the programs' costs and the maps' sizes for Prometheus",
	.details = "With no interval it measures for one second. It opens no port.\n",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples =
		"bpfgauge export\n"
		"bpfgauge export interval 15 duty 10 file /var/lib/prometheus/node-exporter/bpf.prom",
};
