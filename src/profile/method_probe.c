/* The probe method: fentry and fexit read the counters around every run. */
#include <math.h>

#include "base/cleanup.h"
#include "base/clock.h"
#include "profile/probe.h"
#include "profile/probe_calibration.h"
#include "profile/probe_guard.h"

/*
 * The kernel's statistics change the probes' overhead. This is the largest share of runs that may
 * have had them on while the calibration had them off, or the reverse.
 */
#define STATS_TOLERANCE 0.02

struct probe_state {
	struct empty empty;
	uint32_t empty_type; /* BTF id of the empty program's function to calibrate on */
	struct probe_template template;
	struct probe_calibration calibration;
};

struct probed_target {
	struct probe probe;
	int claim;
	/*
	 * The totals at the last probing_read(): all runs, and those for which the statistics were
	 * not set as they were in the calibration.
	 */
	double runs_read, mismatched_read;
};

static struct probe *probe_of(const struct target *target)
{
	return &((struct probed_target *)target->state)->probe;
}

static int probing_open(struct method *method, struct error *err)
{
	struct probe_state *state = method->state = xcalloc(1, sizeof(*state));
	cleanup(funcs_done) struct funcs funcs = {};
	const struct func *func;
	int ret;

	*state = (struct probe_state){ .empty = EMPTY_INIT };
	ret = method->opts->func ? empty_load_caller(&state->empty, err) :
				   empty_load(&state->empty, BPF_PROG_TYPE_SOCKET_FILTER, err);
	if (ret)
		return ret;
	ret = prog_funcs(&state->empty.prog, &funcs, err);
	if (ret || !funcs.len)
		return ret   ?:
			       fail(err, -EOPNOTSUPP,
				    "this kernel keeps no BTF for programs, which probes need");
	func = &funcs.at[funcs.len - 1];
	state->empty_type = func->btf_type;
	return probe_template_open(&state->template, method, &state->empty.prog, func->name, err);
}

static void probed_free(struct probed_target *probed)
{
	probe_close(&probed->probe);
	closep(&probed->claim);
	free(probed);
}

DEFINE_CLEANUP(struct probed_target *, probed_free)

static int probing_add(struct method *method, struct target *target, struct error *err)
{
	cleanup(probed_freep) struct probed_target *probed = xcalloc(1, sizeof(*probed));
	struct probe_state *state = method->state;
	int ret;

	probed->claim = probe_guard_claim(target, err);
	if (probed->claim == -EBUSY)
		target->disturbance = TRACER_DISTURBANCE;
	if (probed->claim < 0)
		return probed->claim;
	ret = probe_open(&probed->probe, &state->template, &target->prog, target->func.btf_type,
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
	struct probe_state *state = method->state;
	int ret = probe_calibrate(&state->calibration, &state->template, &state->empty,
				  state->empty_type, method->opts->thorough, err);

	if (ret)
		return ret;
	vec_each(target, &method->targets)
		probe_set_bias(probe_of(*target), state->calibration.typical);
	return 0;
}

static int probing_resume(struct method *method, struct error *err)
{
	/* A target that has gained another tracer or an extension is skipped in this window. */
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
	probe_detach(&((struct probe_state *)method->state)->calibration.probe);
}

static int probing_read(struct method *method, struct target *target, struct tally *tally,
			struct error *err)
{
	const struct probe_state *state = method->state;
	const struct probe_template *template = &state->template;
	struct probed_target *probed = target->state;
	struct probe *probe = &probed->probe;
	struct run_stats exits = run_counter_read(&probe->exits, probe->exit.prog);
	int ret = probe_read(probe, template->config.hist, tally, err);
	/*
	 * The exit probe's runs are read before and after the tally, since the target keeps
	 * running.
	 */
	struct run_stats later = run_counter_read(&probe->exits, probe->exit.prog);
	double runs = 0, mismatched;

	vec_each(bin, &tally->bins) {
		const struct overhead *overhead =
			state->calibration.overhead + (size_t)bin->cpu * PROBE_READINGS;

		for (uint32_t i = 0; i < template->config.n_readings; i++)
			bin->sums[template->metric_of[i]].overhead = overhead[i];
		runs += (double)bin->runs;
	}
	mismatched = state->calibration.with_stats ? runs - (double)later.runs : (double)exits.runs;
	if (mismatched - probed->mismatched_read >
		    STATS_TOLERANCE * (runs - probed->runs_read) + template->counters->n_cpus &&
	    !target->disturbance)
		target->disturbance =
			"the kernel's BPF statistics were switched on or off meanwhile, which changes the probes' overhead";
	probed->runs_read = runs;
	probed->mismatched_read = fmax(mismatched, probed->mismatched_read);
	/* The kernel skips the exit probe for a run that interrupted that very probe. */
	if (exits.skipped)
		tally_add_bin(tally, NO_CPU)->runs = exits.skipped;
	return ret;
}

static double probing_cost(const struct method *method)
{
	double runs = 0;

	vec_each(target, &method->targets)
		runs += (double)probe_runs(probe_of(*target));
	return runs * ((const struct probe_state *)method->state)->empty.run_ns;
}

static bool probing_owns(const struct method *method, uint32_t prog_id)
{
	vec_each(target, &method->targets)
		if (probe_has_program(probe_of(*target), prog_id))
			return true;
	return probe_has_program(&((struct probe_state *)method->state)->calibration.probe,
				 prog_id);
}

static void probing_close(struct method *method)
{
	struct probe_state *state = method->state;

	probe_calibration_done(&state->calibration);
	probe_template_close(&state->template);
	empty_close(&state->empty);
	free(state);
}

const struct method_ops probe_method = {
	.name = "probe",
	.flags = METHOD_SEES_EACH_RUN | METHOD_SEES_TASKS | METHOD_READS_COUNTERS |
		 METHOD_USES_PERF_EVENTS,
	.open = probing_open,
	.add = probing_add,
	.remove = probing_remove,
	.calibrate = probing_calibrate,
	.resume = probing_resume,
	.pause = probing_pause,
	.read = probing_read,
	.cost = probing_cost,
	.owns = probing_owns,
	.close = probing_close,
};
