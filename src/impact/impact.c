#include "impact/impact.h"

#include <math.h>

#include "base/clock.h"
#include "profile/blind_spots.h"

/* The statistics slow every program, so they are on only in short windows. */
#define STATISTICS_DUTY 0.03
#define STATISTICS_INTERVAL (500 * MILLISECOND)

static bool wait_and_drain(void *context, uint64_t deadline)
{
	struct impact *impact = context;
	struct perf_session *session = &impact->samples.session;
	bool goes_on;

	do {
		goes_on = watch_readable(&impact->watch, session->epoll, deadline);
		perf_session_drain(session);
		cpus_watch_check(&impact->cpus);
	} while (goes_on && now_ns() < deadline);
	return goes_on;
}

static int sample(struct impact *impact, struct profile *profile, const struct impact_opts *opts,
		  struct error *err)
{
	struct waiter waiter = { .wait = wait_and_drain, .context = impact };
	int ret = watch_open(&impact->watch, err);
	uint64_t began;

	if (!ret && opts->command)
		ret = watch_fork(&impact->watch, opts->command, opts->command_to_stderr, err);
	if (ret)
		return ret;
	if (opts->command)
		impact_samples_follow(&impact->samples, impact->watch.child);
	cpus_watch_check(&impact->cpus);
	perf_session_enable(&impact->samples.session, true);
	began = now_ns();
	ret = opts->command ? watch_release(&impact->watch, err) : 0;
	ret = ret ?: profile_start(profile, err);
	ret = ret   ?:
		      profile_run_until(profile, opts->duration ? began + opts->duration : NEVER,
					&waiter, err);
	perf_session_enable(&impact->samples.session, false);
	impact->seconds = (double)(now_ns() - began) / SECOND;
	perf_session_drain(&impact->samples.session);
	impact->whole = opts->command ? impact->samples.busy.ours : impact->seconds * SECOND;
	return ret < 0 ? ret : profile_stop(profile, err);
}

/* A program that is attached at the start may be gone at the end, and the other way round. */
static struct prog_share *share_of(struct impact *impact, uint32_t id, const char *name)
{
	const struct ownerships *owners = &impact->at_end;
	struct prog_share *share;

	vec_each(known, &impact->shares)
		if (known->id == id && (id || streq(known->name, name)))
			return known;
	if (!ownership_of(&owners->progs, id)->hook &&
	    ownership_of(&impact->at_start.progs, id)->id)
		owners = &impact->at_start;
	share = vec_add(&impact->shares);
	*share = (struct prog_share){ .id = id,
				      .name = name,
				      .whose = ownership_of(&owners->progs, id),
				      .attachments = &owners->attachments };
	return share;
}

/*
 * The statistics cover the whole machine. A command is given a part of that by its share of the
 * machine's CPU time. It is the low end of the range that counts, so that this stays a lower bound.
 */
static void add_unseen_time(const struct impact *impact, struct prog_share *share,
			    const struct report_prog *prog, double sampled)
{
	const struct sampled_time *busy = &impact->samples.busy;
	double counted =
		report_time_row(prog->groups.at)->own_low * share->runs_per_sec * impact->seconds;

	/* Their time includes sleep and tail calls, which samples bill in another way. */
	if (!is_tracing_type(prog->type) || (prog->blind_spots & BLIND_SLEEP) ||
	    (prog->makes_tail_calls && sampled > 0) || !(counted > 2 * sampled))
		return;
	share->time[HOOK_NONE] +=
		(counted - sampled) * (busy->machine ? busy->ours / busy->machine : 0);
	share->by_statistics = true;
}

/* A program that was loaded while the code map was being opened has two images. */
static double sampled_on_machine(const struct impact_samples *samples, uint32_t prog_id)
{
	double time = 0;

	for (size_t i = 0; i < samples->programs.len; i++)
		if (samples->symbolizer.code.images.at[i].prog_id == prog_id)
			time += samples->programs.at[i].machine;
	return time;
}

static void divide_time(struct impact *impact)
{
	const struct impact_samples *samples = &impact->samples;
	const struct code_map *code = &samples->symbolizer.code;

	for (size_t i = 0; i < code->images.len; i++) {
		const struct image *image = &code->images.at[i];
		struct prog_share *share;

		if (starts_with(image->name, OWN_PREFIX))
			continue;
		share = share_of(impact, image->prog_id, image->name);
		share->type = image->prog_type;
		share->time[HOOK_NONE] +=
			i < samples->programs.len ? samples->programs.at[i].ours : 0;
	}
	vec_each(prog, &impact->statistics.progs) {
		struct prog_share *share = share_of(impact, prog->id, prog->name);

		share->runs_per_sec = fmax(report_runs_per_second(prog, prog->groups.at), 0);
		add_unseen_time(impact, share, prog, sampled_on_machine(samples, prog->id));
	}
	for (size_t i = 0; i < samples->hooks.len; i++) {
		const struct hook_site *site = keyset_key(&samples->sites, i);

		shares_add_hook(&impact->shares, site->kind, impact_site_tracepoint(samples, site),
				site->only_bpf, samples->hooks.at[i].ours);
	}
}

int impact_measure(struct impact *impact, const struct impact_opts *opts, struct error *err)
{
	cleanup(metrics_done) struct metrics metrics = {};
	cleanup(profile_freep) struct profile *profile = NULL;
	struct profile_opts counting = { .follow = true,
					 .thorough = true,
					 .metrics = &metrics,
					 .duty = STATISTICS_DUTY,
					 .interval = STATISTICS_INTERVAL };
	int ret;

	raise_file_limit();
	ret = impact_samples_open(&impact->samples, err);
	ret = ret ?: metrics_parse(&metrics, (const char *[]){ "time" }, 1, err);
	ret = ret ?: profile_new(&profile, &counting, err);
	ret = ret ?: ownerships_update(&impact->at_start, err);
	ret = ret ?: sample(impact, profile, opts, err);
	ret = ret ?: profile_read(profile, &impact->statistics, err);
	ret = ret ?: ownerships_update(&impact->at_end, err);
	if (ret)
		return ret;
	ownerships_warn(&impact->at_start);
	divide_time(impact);
	return 0;
}

void impact_close(struct impact *impact)
{
	watch_close(&impact->watch);
	vec_done(&impact->shares);
	report_done(&impact->statistics);
	ownerships_done(&impact->at_start);
	ownerships_done(&impact->at_end);
	cpus_watch_done(&impact->cpus);
	impact_samples_close(&impact->samples);
}
