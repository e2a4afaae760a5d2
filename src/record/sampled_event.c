#include "record/sampled.h"

#include <string.h>
#include <time.h>

#include "perf/event_names.h"
#include "perf/records.h"
#include "perf/sampler.h"

bool sampled_is_tracepoint(const struct sampled *sampled)
{
	return sampled->event.codes[0].type == PERF_TYPE_TRACEPOINT;
}

int sampled_prepare(struct sampled *sampled, const struct sampling *sampling,
		    const struct pmus *pmus, struct error *err)
{
	struct perf_event_attr *attr = &sampled->attr;
	int ret = event_lookup(&sampled->event, sampled->name, "event", pmus, err);
	bool tracepoint = sampled_is_tracepoint(sampled);
	uint64_t period = sampled->event.codes[0].period;

	if (ret && strchr(sampled->name, ',') && !strchr(sampled->name, '/'))
		return hint(err, ret, "give each event its own -e");
	if (ret)
		return ret;
	if (tracepoint && sampled->filter.count)
		return hint(err,
			    fail(err, -EINVAL,
				 "the kernel runs no sample filter on a tracepoint such as %s",
				 sampled->name),
			    "write a SEC(\"tracepoint/...\") program, and give its file to -e");
	/* -c and -F win over an event's own period. */
	period = sampling->period ?: sampling->hz ? 0 : period;
	*attr = (struct perf_event_attr){
		.size = sizeof(*attr),
		.read_format = EVENT_READ_TIMES,
		.sample_period = period		      ?:
					 sampling->hz ?:
					 tracepoint   ? 1 :
							sampler_usual_frequency(),
		.freq = !period && (sampling->hz || !tracepoint),
		.sample_type = COMMON_FIELDS | sampled->filter.needs,
		.disabled = true,
		.sample_id_all = true,
		.use_clockid = true,
		.clockid = CLOCK_MONOTONIC,
	};
	/* With a fixed period, asking for it would make a software event sample every time. */
	attr->sample_type |= (attr->freq ? PERF_SAMPLE_PERIOD : 0) |
			     (sampling->call_chains ? PERF_SAMPLE_CALLCHAIN : 0) |
			     (tracepoint && sampling->tracepoint_data ? PERF_SAMPLE_RAW : 0);
	if (sampling->branches) {
		attr->sample_type |= PERF_SAMPLE_BRANCH_STACK;
		attr->branch_sample_type =
			PERF_SAMPLE_BRANCH_ANY |
			(sampled->event.exclude_user ? 0 : PERF_SAMPLE_BRANCH_USER) |
			(sampled->event.exclude_kernel ? 0 : PERF_SAMPLE_BRANCH_KERNEL);
	}
	if (!sampled->filter.count && !sampling->branches)
		return 0;
	return sample_prog_load(&sampled->prog, &sampled->filter, sampling->branches, err);
}

bool sampled_attr(const struct sampled *sampled, const struct pmus *pmus, int cpu,
		  struct perf_event_attr *attr)
{
	struct perf_event_attr code;

	*attr = sampled->attr;
	if (!event_attr(&sampled->event, pmus, cpu, &code))
		return false;
	attr->type = code.type;
	attr->config = code.config;
	attr->config1 = code.config1;
	attr->config2 = code.config2;
	attr->exclude_user = code.exclude_user;
	attr->exclude_kernel = code.exclude_kernel;
	attr->exclude_idle = code.exclude_idle;
	attr->exclude_guest = code.exclude_guest;
	attr->exclude_host = code.exclude_host;
	return true;
}

int sampled_explain(const struct sampled *sampled, const struct pmus *pmus,
		    const struct perf_event_attr *attr, int cpu, int code, struct error *err)
{
	struct perf_event_attr plain = *attr;
	auto_close int without_branches = -1;

	if (code == -EMFILE || code == -ENOMEM)
		return fail_sys(err, code, "cannot sample on %s", sampled->name);
	plain.sample_type &= ~(uint64_t)PERF_SAMPLE_BRANCH_STACK;
	plain.branch_sample_type = 0;
	without_branches = attr->branch_sample_type ? event_open(&plain, cpu, -1) : -1;
	if (!attr->branch_sample_type || (without_branches < 0 && pmus->n_core))
		return fail_to_sample(&sampled->event, sampled->name, pmus, code, err);
	return hint(
		err,
		fail(err, -EOPNOTSUPP, "there are no branch records for %s: %s", sampled->name,
		     !pmus->n_core ? "this machine has no PMU" :
		     event_needs_counter(&sampled->event) ?
				     "this CPU, or its hypervisor, does not give them" :
				     "they come only with a hardware event, such as cycles"),
		"-b needs a CPU with LBR, BRS or BRBE, which few VMs pass on; -g gives call chains anywhere");
}

void sampled_done(struct sampled *sampled)
{
	sample_prog_close(&sampled->prog);
	vec_done(&sampled->ids);
}
