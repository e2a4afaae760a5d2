#include "profile/targets.h"

#include "kernel/tail_call.h"

static int select_programs(struct progs *progs, const struct profile_opts *opts, struct error *err)
{
	for (size_t i = 0; i < opts->n_selectors; i++) {
		int ret = progs_add(progs, &opts->selectors[i], err);

		if (ret && !(ret == -ENOENT && opts->lenient && !opts->all))
			return ret;
	}
	return opts->all ? progs_add(progs, &(struct selector){ .by = BY_NOTHING }, err) : 0;
}

int targets_find(struct targets *targets, const struct profile_opts *opts, struct error *err)
{
	cleanup(progs_close) struct progs progs = {};
	int ret = select_programs(&progs, opts, err);

	if (ret)
		return ret;
	vec_each(prog, &progs) {
		struct target *target;

		ret = target_new(&target, prog, opts->func, err);
		if (ret == -ENOENT && opts->func && opts->all)
			continue;
		if (ret)
			return ret;
		*vec_add(targets) = target;
	}
	if (opts->func && !targets->len)
		return hint(err, fail(err, -ENOENT, "no program has a function '%s'", opts->func),
			    "name the program, to see its functions");
	ret = targets_find_tail_calls(targets, err);
	vec_each(target, targets)
		ret = ret ?: target_try_own_calls(*target, err);
	return ret;
}

static int follow_program(struct targets *targets, uint32_t id,
			  const struct target_listener *listener, struct error *err)
{
	cleanup(prog_close) struct prog prog = PROG_INIT;
	int ret = prog_adopt(&prog, object_open_id(&prog_kind, id, err), err);
	struct target *target;

	/* It may have been unloaded since it was listed. */
	if (ret || starts_with(prog.info.name, OWN_PREFIX))
		return ret == -ENOENT ? 0 : ret;
	ret = target_new(&target, &prog, NULL, err);
	if (ret)
		return ret;
	*vec_add(targets) = target;
	ret = listener->added(listener->context, target, err);
	prog_close(&target->prog);
	return ret;
}

int targets_follow(struct targets *targets, const struct target_listener *listener,
		   struct error *err)
{
	auto_vec struct targets old = {};
	auto_vec struct ids ids = {};
	int ret = object_find(&prog_kind, &(struct selector){ .by = BY_NOTHING }, &ids, err);
	size_t next = 0;

	if (ret)
		return ret;
	old = *targets;
	*targets = (struct targets){};
	vec_each(id, &ids) {
		while (next < old.len && old.at[next]->prog.info.id < *id)
			next++;
		if (next < old.len && old.at[next]->prog.info.id == *id) {
			*vec_add(targets) = take_ptr(old.at[next]);
			next++;
		} else if (!ret) {
			ret = follow_program(targets, *id, listener, err);
		}
	}
	vec_each(gone, &old) {
		if (*gone) {
			listener->removed(*gone);
			target_free(*gone);
		}
	}
	return ret;
}

int targets_find_tail_calls(struct targets *targets, struct error *err)
{
	auto_vec struct ids tail_called = {};
	int ret = tail_call_targets(&tail_called, err);

	vec_each(each, targets) {
		(*each)->blind_spots &= ~BLIND_TAIL_CALLED;
		if (ids_contain(&tail_called, (*each)->prog.info.id))
			(*each)->blind_spots |= BLIND_TAIL_CALLED;
	}
	return ret;
}

int targets_find_tracers(struct targets *targets, struct tracers *tracers, struct error *err)
{
	int ret = tracers_update(tracers, err);

	vec_each(each, targets) {
		struct target *target = *each;

		target->traced = false;
		vec_each(tracer, tracers) {
			if (tracer->target_id == target->prog.info.id) {
				target->traced = true;
				target->disturbance = TRACER_DISTURBANCE;
			} else if (tracer->host_id == target->prog.info.id) {
				target->disturbance =
					"one of its extensions was traced, and that cost is in these figures";
			}
		}
	}
	return ret;
}

void targets_done(struct targets *targets)
{
	vec_each(target, targets)
		target_free(*target);
	vec_done(targets);
}
