/* The probe method: fentry and fexit read the counters around every run. */
#include <math.h>

#include "base/cleanup.h"
#include "base/clock.h"
#include "profile/probe.h"
#include "profile/probe_calibration.h"
#include "profile/probe_guard.h"

/* The share of runs that may differ from the calibration in having had the statistics on. */
#define STATS_TOLERANCE 0.02

struct probing {
	struct empty empty;
	uint32_t empty_type; /* the function of it to calibrate on */
	struct probe_template template;
	struct probe_calibration calibration;
};

struct probed {
	struct probe probe;
	int claim;
	double runs_read, unlike_read; /* as of the last period, in probing_read() */
};

static struct probe *probe_of(const struct target *target)
{
	return &((struct probed *)target->state)->probe;
}

static int probing_open(struct method *method, struct error *err)
{
	struct probing *probing = method->state = xcalloc(1, sizeof(*probing));
	cleanup(funcs_done) struct funcs funcs = {};
	const struct func *func;
	int ret;

	*probing = (struct probing){ .empty = EMPTY_INIT };
	ret = method->opts->func ? empty_load_caller(&probing->empty, err) :
				   empty_load(&probing->empty, BPF_PROG_TYPE_SOCKET_FILTER, err);
	if (ret)
		return ret;
	ret = prog_funcs(&probing->empty.prog, &funcs, err);
	if (ret || !funcs.len)
		return ret   ?:
			       fail(err, -EOPNOTSUPP,
				    "this kernel keeps no BTF for programs, which probes need");
	func = &funcs.at[funcs.len - 1];
	probing->empty_type = func->btf_type;
	return probe_template_open(&probing->template, method, &probing->empty.prog, func->name,
				   err);
}

static void probed_free(struct probed *probed)
{
	probe_close(&probed->probe);
	closep(&probed->claim);
	free(probed);
}

DEFINE_CLEANUP(struct probed *, probed_free)

static int probing_add(struct method *method, struct target *target, struct error *err)
{
	cleanup(probed_freep) struct probed *probed = xcalloc(1, sizeof(*probed));
	struct probing *probing = method->state;
	int ret;

	probed->claim = probe_guard_claim(target, err);
	if (probed->claim == -EBUSY)
		target->disturbance = TRACER_DISTURBANCE;
	if (probed->claim < 0)
		return probed->claim;
	ret = probe_open(&probed->probe, &probing->template, &target->prog, target->func.btf_type,
			 err);
	ret = ret ?: probe_attach(&probed->probe, err);
	if (!ret)
		target->state = take_ptr(probed);
	return ret;
}

static void probing_remove(struct method *method, struct target *target)
{
	probed_free(take_ptr(target->state));
}

static int probing_calibrate(struct method *method, struct error *err)
{
	struct probing *probing = method->state;
	int ret = probe_calibrate(&probing->calibration, &probing->template, &probing->empty,
				  probing->empty_type, err);

	if (ret)
		return ret;
	vec_each(target, &method->targets)
		probe_set_bias(probe_of(*target), probing->calibration.typical);
	return 0;
}

static int probing_resume(struct method *method, struct error *err)
{
	/* A target that has gained a tracer or an extension since sits this window out. */
	vec_each(target, &method->targets) {
		struct probe *probe = probe_of(*target);
		int ret = probe_attached(probe) || (*target)->traced ? 0 : probe_attach(probe, err);

		if (ret && ret != -EBUSY)
			return ret;
	}
	vec_each(target, &method->targets) {
		if (!probe_attached(probe_of(*target)))
			continue;
		(*target)->observed_since = now_ns();
		probe_open_window(probe_of(*target));
	}
	return 0;
}

static void probing_pause(struct method *method)
{
	vec_each(target, &method->targets) {
		target_stop_observing(*target, now_ns());
		probe_close_window(probe_of(*target));
	}
	vec_each(target, &method->targets)
		probe_detach(probe_of(*target));
	probe_detach(&((struct probing *)method->state)->calibration.probe);
}

static int probing_read(struct method *method, struct target *target, struct tally *tally,
			struct error *err)
{
	const struct probing *probing = method->state;
	const struct probe_template *template = &probing->template;
	struct probed *probed = target->state;
	struct probe *probe = &probed->probe;
	struct run_stats exits = run_counter_read(&probe->exits, probe->exit.prog);
	int ret = probe_read(probe, template->config.hist, tally, err);
	/* Read on both sides of the tally, since runs go on meanwhile. */
	struct run_stats later = run_counter_read(&probe->exits, probe->exit.prog);
	double runs = 0, unlike;

	vec_each(bin, &tally->bins) {
		const struct overhead *overhead =
			probing->calibration.overhead + (size_t)bin->cpu * PROBE_READINGS;

		for (uint32_t i = 0; i < template->config.n_readings; i++)
			bin->sums[template->metric_of[i]].overhead = overhead[i];
		runs += (double)bin->runs;
	}
	unlike = probing->calibration.with_stats ? runs - (double)later.runs : (double)exits.runs;
	if (unlike - probed->unlike_read >
		    STATS_TOLERANCE * (runs - probed->runs_read) + template->counters->n_cpus &&
	    !target->disturbance)
		target->disturbance =
			"the kernel's BPF statistics were switched on or off meanwhile, which changes the probes' overhead";
	probed->runs_read = runs;
	probed->unlike_read = fmax(unlike, probed->unlike_read);
	/* The kernel skips the exit probe for a run that interrupted that very probe. */
	if (exits.skipped)
		tally_add_bin(tally, NO_CPU)->runs = exits.skipped;
	return ret;
}

static bool probing_owns(const struct method *method, uint32_t prog_id)
{
	vec_each(target, &method->targets)
		if (probe_has_program(probe_of(*target), prog_id))
			return true;
	return probe_has_program(&((struct probing *)method->state)->calibration.probe, prog_id);
}

static void probing_close(struct method *method)
{
	struct probing *probing = method->state;

	probe_calibration_done(&probing->calibration);
	probe_template_close(&probing->template);
	empty_close(&probing->empty);
	free(probing);
}

const struct method_ops probe_method = {
	.name = "probe",
	.flags = METHOD_SEES_EACH_RUN | METHOD_READS_COUNTERS | METHOD_USES_PERF_EVENTS,
	.open = probing_open,
	.add = probing_add,
	.remove = probing_remove,
	.calibrate = probing_calibrate,
	.resume = probing_resume,
	.pause = probing_pause,
	.read = probing_read,
	.owns = probing_owns,
	.close = probing_close,
};
