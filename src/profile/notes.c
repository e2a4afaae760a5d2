#include "profile/notes.h"

#include "base/clock.h"

static bool lacks_groups(const struct target *target, const struct profile_opts *opts)
{
	return opts->by &&
	       !target_method_has(target, groups_by_task(opts->by) ? METHOD_SEES_TASKS :
								     METHOD_SEES_EACH_RUN);
}

static bool lacks_histogram(const struct target *target, const struct profile_opts *opts)
{
	return opts->hist && !target_method_has(target, METHOD_SEES_EACH_RUN);
}

static bool lacks_single_runs(const struct target *target, const struct profile_opts *opts)
{
	return lacks_groups(target, opts) || lacks_histogram(target, opts);
}

/* What a blind spot means under the target's method, or NULL if that method does not have it. */
static const char *note_on(const struct target *target, enum blind_spot spot)
{
	if (spot == BLIND_TAIL_CALLED && target->uncounted)
		return "it is entered by a tail call, so it has no run count, and only its share of a CPU is estimated";
	if (spot == BLIND_EXTENSION && target->uncounted)
		return "it is entered as an extension, so it has no run count, and only its share of a CPU is estimated";
	if (spot == BLIND_EXTENSION || (target->func.first_insn && (spot & BLIND_UNSEEN_RUNS)))
		return NULL;
	if (spot == BLIND_CALLBACKS && !target_method_has(target, METHOD_ESTIMATES))
		return "its timer or work queue callbacks are not in these figures; 'method sample' sees them";
	if (spot == BLIND_SLEEP && target_method_has(target, METHOD_SEES_EACH_RUN))
		return "it can sleep, and the runs that do are counted as missed, and are in no other figure";
	return blind_spot_note(spot);
}

static const char *fate_of_tail_calls(const struct target *target, const struct profile_opts *opts)
{
	if (!target_method_has(target, METHOD_ESTIMATES))
		return "included in its figures";
	if (target->uncounted || opts->method)
		return "not in the estimates";
	return "included in its time, and not in the estimates";
}

char *notes_on(const struct target *target, const struct profile_opts *opts, uint64_t clock_tick)
{
	char note[2048] = "";

	each_blind_spot(spot, target->method ? target->blind_spots : 0) {
		const char *text = note_on(target, spot);

		if (text)
			TEXT_APPEND(note, "; %s", text);
	}
	if (target->makes_tail_calls && target->method && !target->func.first_insn)
		TEXT_APPEND(note, "; the programs that it tail-calls are %s",
			    fate_of_tail_calls(target, opts));
	if (clock_tick > COARSE_TICK && target_method_has(target, METHOD_SEES_EACH_RUN))
		TEXT_APPEND(
			note,
			"; the clock moves in steps of %llu ns, so only the mean of a time is finer than that",
			(unsigned long long)clock_tick);
	if (target->method && lacks_single_runs(target, opts))
		TEXT_APPEND(note, "; this is only the mean, since '%s%s' needs probes%s%s",
			    lacks_histogram(target, opts) ? "" : "by ",
			    lacks_histogram(target, opts) ? "hist" : group_words[opts->by - 1],
			    target->refusal ? ": " : "", target->refusal ?: "");
	if (target->disturbance)
		TEXT_APPEND(note, "; %s", target->disturbance);
	return *note ? must(strdup(note + strlen("; "))) : NULL;
}

bool misses_something(const struct target *target, const struct profile_opts *opts)
{
	return lacks_single_runs(target, opts) ||
	       ((target->blind_spots & (BLIND_TAIL_CALLED | BLIND_CALLBACKS)) &&
		!target_method_has(target, METHOD_ESTIMATES) && !target->func.first_insn);
}
