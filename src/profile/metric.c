#include "profile/metric.h"

#include "base/text.h"
#include "perf/event_names.h"

/* If a metric has several ratios, the first one whose base metric was asked for is shown. */
static const struct {
	const char *metric, *base;
	double scale;
	const char *label;
} ratios[] = {
	{ "instructions", "cycles", 1, "insns per cycle" },
	{ "LLC-load-misses", "instructions", 1e6, "LLC misses per million insns" },
	{ "LLC-load-misses", "LLC-loads", 100, "% of LLC loads" },
	{ "iTLB-load-misses", "instructions", 1e6, "itlb misses per million insns" },
	{ "iTLB-load-misses", "iTLB-loads", 100, "% of itlb loads" },
	{ "dTLB-load-misses", "instructions", 1e6, "dtlb misses per million insns" },
	{ "dTLB-load-misses", "dTLB-loads", 100, "% of dtlb loads" },
	{ "branch-misses", "branches", 100, "% of branches" },
	{ "branch-misses", "instructions", 1e6, "branch misses per million insns" },
	{ "cache-misses", "cache-references", 100, "% of cache references" },
	{ "cache-misses", "instructions", 1e6, "cache misses per million insns" },
	{ "L1-dcache-load-misses", "L1-dcache-loads", 100, "% of L1d loads" },
	{ "L1-dcache-load-misses", "instructions", 1e6, "L1d misses per million insns" },
	{ "L1-icache-load-misses", "L1-icache-loads", 100, "% of L1i loads" },
	{ "L1-icache-load-misses", "instructions", 1e6, "L1i misses per million insns" },
	{ "stalled-cycles-frontend", "cycles", 100, "% of cycles" },
	{ "stalled-cycles-backend", "cycles", 100, "% of cycles" },
};

static int add_metric(struct metrics *metrics, const char *name, struct error *err)
{
	struct metric *metric = &metrics->at[metrics->len];
	int ret;

	for (size_t i = 0; i < metrics->len; i++)
		if (streq(metrics->at[i].name, name))
			return 0;
	*metric = (struct metric){ .name = name, .is_time = streq(name, "time") };
	if (metric->is_time) {
		metrics->time = metrics->len++;
		return 0;
	}
	if (metrics->len >= MAX_METRICS)
		return fail_usage(err, "a profile takes at most %d metrics", MAX_METRICS);
	ret = event_lookup(&metric->event, name, "metric", &metrics->pmus, err);
	if (ret)
		return ret;
	metrics->len++;
	return 0;
}

int metrics_parse(struct metrics *metrics, const char *const *names, size_t count,
		  struct error *err)
{
	static const char *const usual[] = { "time", "cycles", "instructions" };

	pmus_read(&metrics->pmus, PMU_DIRECTORY);
	for (size_t i = 0; i < (count ?: ARRAY_SIZE(usual)); i++) {
		int ret = add_metric(metrics, count ? names[i] : usual[i], err);

		if (ret)
			return ret;
		if (!count && i)
			metrics->at[i].optional = true;
	}
	metrics->n_asked = metrics->len;
	return add_metric(metrics, "time", err);
}

void metrics_done(struct metrics *metrics)
{
	pmus_done(&metrics->pmus);
}

static bool is_generic(const struct metric *metric, const char *name)
{
	return streq(metric->event.generic, name);
}

bool metrics_ratio(const struct metrics *metrics, size_t index, struct ratio *ratio)
{
	for (size_t r = 0; r < ARRAY_SIZE(ratios); r++) {
		if (!is_generic(&metrics->at[index], ratios[r].metric))
			continue;
		for (size_t base = 0; base < metrics->len; base++) {
			if (is_generic(&metrics->at[base], ratios[r].base)) {
				*ratio = (struct ratio){ .base = base,
							 .scale = ratios[r].scale,
							 .label = ratios[r].label };
				return true;
			}
		}
	}
	return false;
}
