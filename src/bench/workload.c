#include "bench/workload.h"

#include <math.h>

#include "base/clock.h"
#include "base/log.h"
#include "bench/bench.h"
#include "input/timed_command.h"
#include "kernel/run_stats.h"
#include "object/attached.h"

#define FEWEST_ROUNDS 6
#define PRECISE_ROUNDS 15

/*
 * Other tasks' runs are counted for IDLE_TIME. They are subtracted if they are more than
 * NOTABLE_SHARE of the runs during the command.
 */
#define IDLE_TIME (200 * MILLISECOND)
#define NOTABLE_SHARE 0.02

/* One run of the command. */
struct trial {
	struct timed_command command;
	struct attached_object object;
};

#define TRIAL_INIT { .command = TIMED_COMMAND_INIT }

static void trial_close(struct trial *trial)
{
	timed_command_close(&trial->command);
	attached_close(&trial->object);
}

static int load(const struct workload *workload, size_t index, struct attached_object *object,
		struct error *err)
{
	const struct bench_target_spec *spec = workload->specs[index];

	return attached_load(object, spec->path, spec->name, workload->setup, err);
}

static int remove_object(struct workload *workload, struct attached_object *object,
			 struct error *err)
{
	struct waiter waiter = watch_waiter(&workload->watch);

	return attached_remove(object, &waiter, err);
}

/* The process is forked first, so that it never holds a link, and the fork is not traced. */
static int trial_prepare(struct trial *trial, struct workload *workload, enum condition condition,
			 struct error *err)
{
	struct attached_object *object = &trial->object;
	int ret = timed_command_prepare(&trial->command, &workload->watch, workload->command,
					&workload->cgroup, err);

	if (ret || condition == WITH_NOTHING)
		return ret;
	ret = load(workload, condition_object(condition), object, err);
	if (!ret && condition_is_empty(condition))
		ret = attached_make_empty(object, err);
	return ret ?: attached_attach(object, workload->cgroup.fd, err);
}

static int trial_run(struct trial *trial, enum condition condition, struct error *err)
{
	int ret = timed_command_run(&trial->command, err);

	if (ret != -ECHILD)
		return ret;
	error_hint(err, "the command is run many times, and must succeed each time");
	if (condition == WITH_NOTHING)
		return within(err, ret, "with nothing attached");
	return within(err, ret, "with %s%s attached",
		      condition_is_empty(condition) ? "empty programs in place of " : "",
		      trial->object.file.path);
}

/* By the kernel's statistics, so it stays 0 while they are off. */
static double runs_so_far(const struct attached_object *object)
{
	double runs = 0;

	vec_each(each, &object->programs) {
		struct bpf_prog_info info;

		runs += prog_read_info(bpf_program__fd(each->program), &info) ?
				NAN :
				(double)info.run_cnt;
	}
	return runs;
}

static void warn_of_idle_programs(const struct attached_object *object)
{
	char names[768] = "";
	bool has_lsm = false;

	vec_each(each, &object->programs) {
		struct bpf_prog_info info;

		if (prog_read_info(bpf_program__fd(each->program), &info) || info.run_cnt)
			continue;
		TEXT_LIST(names, bpf_program__name(each->program));
		has_lsm |= info.type == BPF_PROG_TYPE_LSM;
	}
	if (*names)
		log_warning(
			"the command does not run these programs of %s: %s%s", object->file.path,
			names,
			has_lsm ?
				"; an LSM program runs only if /sys/kernel/security/lsm lists bpf" :
				"");
}

static int time_once(struct workload *workload, enum condition condition,
		     struct command_round *round, struct error *err)
{
	cleanup(trial_close) struct trial trial = TRIAL_INIT;
	int ret = trial_prepare(&trial, workload, condition, err);

	if (!ret && condition != WITH_NOTHING)
		ret = timed_command_read_events(&trial.command, &trial.object.file, err);
	ret = ret ?: trial_run(&trial, condition, err);
	if (ret)
		return ret;
	round->cpu_ns[condition] = trial.command.cpu_ns;
	round->wall_ns[condition] = trial.command.wall_ns;
	workload->statistics_were_on |= runs_so_far(&trial.object) > 0;
	timed_command_close(&trial.command);
	return remove_object(workload, &trial.object, err);
}

/*
 * The statistics slow every program, so the runs are counted in a run of the command that is not
 * timed. They count other tasks' runs too, whose rate is measured once the command has ended. No
 * records are read, since our system calls could add to the count.
 */
static int count_runs(struct workload *workload, size_t index, struct error *err)
{
	struct workload_object *result = &workload->objects[index];
	cleanup(trial_close) struct trial trial = TRIAL_INIT;
	enum condition condition = condition_of(index, false);
	int ret = trial_prepare(&trial, workload, condition, err);
	auto_close int stats = ret ?: run_stats_enable(err);
	double before, after, others;

	if (stats < 0)
		return stats;
	before = runs_so_far(&trial.object);
	ret = trial_run(&trial, condition, err);
	if (ret)
		return ret;
	after = runs_so_far(&trial.object);
	warn_of_idle_programs(&trial.object);
	watch_until(&workload->watch, now_ns() + IDLE_TIME);
	others = (runs_so_far(&trial.object) - after) * trial.command.wall_ns / IDLE_TIME;
	result->runs = after - before;
	result->runs_estimated = others >= 1 && others > NOTABLE_SHARE * result->runs;
	if (result->runs_estimated)
		result->runs = round(fmax(result->runs - others, 0));
	timed_command_close(&trial.command);
	return remove_object(workload, &trial.object, err);
}

static void describe(struct workload_object *result, const struct attached_object *object)
{
	vec_each(each, &object->programs)
		*vec_add(&result->programs) = must(strdup(bpf_program__name(each->program)));
	result->name =
		must(strdup(result->programs.len == 1 ? *result->programs.at :
							bpf_object__name(object->file.object)));
	if (*object->left_out)
		log_warning(
			"these programs of %s name no hook, so they run only if they are tail-called: %s",
			object->file.path, object->left_out);
}

static int check_tail_calls(const struct attached_object *object, struct error *err)
{
	int ret = 0;

	vec_each(each, &object->programs) {
		cleanup(prog_close) struct prog prog = PROG_INIT;

		ret = ret ?: prog_adopt(&prog, object_open_id(&prog_kind, each->id, err), err);
		ret = ret ?: warn_of_empty_prog_arrays(&prog, err);
	}
	return ret;
}

/* Finds every fault of the objects before the command is run for the first time. */
static int try_objects(struct workload *workload, struct error *err)
{
	cleanup(attached_close) struct attached_object first = {};
	cleanup(attached_close) struct attached_object second = {};
	struct attached_object *objects[] = { &first, &second };
	int ret = load(workload, 0, &first, err);

	if (!ret && workload->count == 2)
		ret = load(workload, 1, &second, err);
	ret = ret   ?:
		      map_sources_check(workload->setup->sources, &first.file,
					workload->count == 2 ? &second.file : NULL, err);
	if (!ret && (attached_needs_cgroup(&first) ||
		     (workload->count == 2 && attached_needs_cgroup(&second))))
		ret = private_cgroup_open(&workload->cgroup, err);
	ret = ret ?: watch_open(&workload->watch, err);
	for (size_t i = 0; !ret && i < workload->count && i < ARRAY_SIZE(objects); i++) {
		ret = attached_attach(objects[i], workload->cgroup.fd, err);
		if (!ret)
			describe(&workload->objects[i], objects[i]);
		ret = ret ?: check_tail_calls(objects[i], err);
		ret = ret ?: remove_object(workload, objects[i], err);
	}
	return ret;
}

static int add_round(struct workload *workload, struct error *err)
{
	size_t count = 1 + 2 * workload->count;
	enum condition order[N_CONDITIONS] = {};
	struct command_round round = {};
	int ret = 0;

	for (size_t i = 0; i < count; i++) {
		size_t other = arc4random_uniform(i + 1);

		order[i] = order[other];
		order[other] = i;
	}
	for (size_t i = 0; !ret && i < count; i++)
		ret = time_once(workload, order[i], &round, err);
	if (ret)
		return ret;
	*vec_add(&workload->rounds) = round;
	slowdowns_of(&workload->slowdowns, &workload->rounds, workload->count,
		     workload->resolution);
	return 0;
}

int workload_measure(struct workload *workload, uint64_t limit, struct error *err)
{
	uint64_t end = now_ns() + limit;
	int ret = try_objects(workload, err);

	/* This run warms the caches, and shows whether the command works at all. */
	ret = ret ?: time_once(workload, WITH_NOTHING, &(struct command_round){}, err);
	for (size_t i = 0; !ret && i < workload->count; i++)
		ret = count_runs(workload, i, err);
	while (!ret) {
		uint64_t began = now_ns();

		ret = add_round(workload, err);
		if ((workload->rounds.len >= FEWEST_ROUNDS && 2 * now_ns() - began > end) ||
		    (workload->rounds.len >= PRECISE_ROUNDS && workload->slowdowns.precise))
			break;
	}
	return ret == -EINTR && workload->rounds.len ? 0 : ret;
}

void workload_close(struct workload *workload)
{
	watch_close(&workload->watch);
	private_cgroup_close(&workload->cgroup);
	for (size_t i = 0; i < ARRAY_SIZE(workload->objects); i++) {
		free(workload->objects[i].name);
		strings_done(&workload->objects[i].programs);
	}
	vec_done(&workload->rounds);
}
