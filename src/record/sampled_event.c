#include "record/sampled_event.h"

#include "perf/event_names.h"

int sampled_event_prepare(struct sampled_event *sampled, const struct sampling_opts *opts,
			  const struct pmus *pmus, struct error *err)
{
	struct perf_event_attr *attr = &sampled->source.attr;
	int ret = event_lookup(&sampled->source.event, sampled->source.name, "event", pmus, err);
	bool tracepoint = event_is_tracepoint(&sampled->source.event);
	uint64_t period = sampled->source.event.codes[0].period;

	if (ret && strchr(sampled->source.name, ',') && !strchr(sampled->source.name, '/'))
		return hint(err, ret, "give each event its own -e");
	if (ret)
		return ret;
	if (tracepoint && sampled->filter.count)
		return hint(err,
			    fail(err, -EINVAL,
				 "the kernel runs no sample filter on a tracepoint such as %s",
				 sampled->source.name),
			    "write a SEC(\"tracepoint/...\") program, and give its file to -e");
	/* -c and -F win over an event's own period. */
	period = opts->period ?: opts->hz ? 0 : period;
	*attr = sampling_base_attr();
	attr->disabled = true;
	attr->freq = !period && (opts->hz || !tracepoint);
	if (attr->freq)
		attr->sample_freq = opts->hz ?: sampling_usual_frequency();
	else if (period)
		attr->sample_period = period;
	attr->sample_type |= sampled->filter.needs;
	/*
	 * Request PERF_SAMPLE_PERIOD only with a frequency. With a fixed period, it would make a
	 * software event sample every occurrence.
	 */
	attr->sample_type |= (attr->freq ? PERF_SAMPLE_PERIOD : 0) |
			     (opts->call_chains ? PERF_SAMPLE_CALLCHAIN : 0) |
			     (tracepoint && opts->tracepoint_data ? PERF_SAMPLE_RAW : 0);
	if (opts->branches) {
		attr->sample_type |= PERF_SAMPLE_BRANCH_STACK;
		attr->branch_sample_type =
			PERF_SAMPLE_BRANCH_ANY |
			(sampled->source.event.exclude_user ? 0 : PERF_SAMPLE_BRANCH_USER) |
			(sampled->source.event.exclude_kernel ? 0 : PERF_SAMPLE_BRANCH_KERNEL);
	}
	if (!sampled->filter.count && !opts->branches)
		return 0;
	return sample_prog_load(&sampled->prog, &sampled->filter, opts->branches, err);
}

void sampled_event_done(struct sampled_event *sampled)
{
	sample_prog_close(&sampled->prog);
}
