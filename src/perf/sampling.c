#include "perf/sampling.h"

#include <sys/param.h>
#include <time.h>

#include "base/file.h"
#include "base/number.h"
#include "perf/records.h"

/* A prime, so that it lines up with no timer. It costs the sampled code about 2%. */
#define USUAL_HZ 997

static uint64_t highest_frequency(void)
{
	auto_free char *text = file_line("/proc/sys/kernel/perf_event_max_sample_rate");
	uint64_t hz;

	return text && !parse_u64(text, 10, UINT32_MAX, &hz) ? hz : UINT32_MAX;
}

uint64_t sampling_usual_frequency(void)
{
	return MIN(USUAL_HZ, highest_frequency());
}

int sampling_check_frequency(uint64_t hz, struct error *err)
{
	if (!hz)
		return fail_usage(err, "the frequency must be above 0");
	if (hz <= highest_frequency())
		return 0;
	return hint(err,
		    fail(err, -ERANGE, "%llu Hz is above the kernel's limit of %llu",
			 (unsigned long long)hz, (unsigned long long)highest_frequency()),
		    "ask for less, or raise kernel.perf_event_max_sample_rate");
}

struct perf_event_attr sampling_base_attr(void)
{
	return (struct perf_event_attr){
		.size = sizeof(struct perf_event_attr),
		.sample_period = 1,
		.sample_type = COMMON_FIELDS,
		.read_format = EVENT_READ_TIMES,
		.sample_id_all = true,
		.use_clockid = true,
		.clockid = CLOCK_MONOTONIC,
	};
}

bool sample_source_attr(const struct sample_source *source, const struct pmus *pmus, int cpu,
			struct perf_event_attr *attr)
{
	struct perf_event_attr code;

	*attr = source->attr;
	if (!event_attr(&source->event, pmus, cpu, &code))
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

static int explain_event(const struct event *event, const char *name, const struct pmus *pmus,
			 int code, struct error *err)
{
	auto_free char *refusal = event_refusal(event, pmus, code);
	bool only_counts = code == -EINVAL || code == -EOPNOTSUPP;

	if (code == -EBUSY)
		return hint(err, fail(err, code, "%s is not counted: " PMU_IS_FULL, name),
			    "or sample on cpu-clock, which needs no counter");
	if (only_counts && event->precise && event->precise != PRECISE_BEST)
		return hint(err,
			    fail(err, code,
				 "cannot sample on %s: this PMU lacks the event, or that precision",
				 name),
			    "the modifier P takes the highest precision that the PMU supports");
	return hint(err,
		    fail(err, code, "cannot sample on %s: %s", name,
			 only_counts && (pmus->n_core || !event_needs_counter(event)) ?
				 "the event raises no interrupt, so at best it can be counted" :
				 refusal),
		    "%s",
		    streq(event->generic, "cpu-clock") ?
			    "run it as root, with the perf_event_open system call allowed" :
			    "the event cpu-clock can be sampled on any machine");
}

static bool opens_without_branches(const struct sample_source *source, const struct pmus *pmus,
				   int cpu)
{
	struct perf_event_attr attr;
	auto_close int fd = -1;

	if (!sample_source_attr(source, pmus, cpu, &attr))
		return false;
	attr.sample_type &= ~(uint64_t)PERF_SAMPLE_BRANCH_STACK;
	attr.branch_sample_type = 0;
	fd = event_open(&attr, cpu, -1);
	return fd >= 0;
}

int fail_to_sample(const struct sample_source *source, const struct pmus *pmus, int cpu, int code,
		   struct error *err)
{
	const char *cause = "they come only with a hardware event, such as cycles";

	if (code == -EMFILE || code == -ENOMEM)
		return fail_sys(err, code, "cannot sample on %s", source->name);
	if (!source->attr.branch_sample_type ||
	    (pmus->n_core && !opens_without_branches(source, pmus, cpu)))
		return explain_event(&source->event, source->name, pmus, code, err);
	if (!pmus->n_core)
		cause = "this machine has no PMU";
	else if (event_needs_counter(&source->event))
		cause = "this CPU, or its hypervisor, does not give them";
	return hint(
		err,
		fail(err, -EOPNOTSUPP, "there are no branch records for %s: %s", source->name,
		     cause),
		"-b needs a CPU with LBR, BRS or BRBE, which few VMs pass on; -g gives call chains anywhere");
}
