#include "count/count.h"

#include <fcntl.h>

#include "base/log.h"
#include "base/search.h"
#include "input/timed_command.h"
#include "kernel/tail_call.h"
#include "kernel/test_run.h"
#include "object/attached.h"

/* One object while it is counted. */
struct counting {
	struct count *count;
	const struct object_spec *spec;
	struct object_setup setup;
	struct count_side *side;
	struct object_costs *costs;
};

static void add_call(struct count_result *result, const struct call_site *site, uint64_t count)
{
	vec_each(call, &result->calls) {
		if (streq(call->helper, site->helper) && streq_or_null(call->map, site->map)) {
			call->count += count;
			return;
		}
	}
	*vec_add(&result->calls) =
		(struct helper_count){ .helper = site->helper, .map = site->map, .count = count };
}

static int most_frequent_first(const void *a, const void *b)
{
	const struct helper_count *x = a, *y = b;

	return COMPARE(y->count, x->count)	    ?:
		       strcmp(x->helper, y->helper) ?:
						      strcmp(x->map ?: "", y->map ?: "");
}

/* Returns true if the program made a tail call. */
static bool add_part(struct program_cost *cost, struct count_result *result,
		     const struct counted_program *program)
{
	struct cost_part *part = vec_add(&cost->parts);
	bool tail_called = false;

	*part = (struct cost_part){ .code = &program->code, .each = counted_insns(program, false) };
	for (size_t at = 0; at < program->code.insns.len; at++)
		part->total += part->each[at];
	vec_each(site, &program->calls) {
		if (!part->each[site->at])
			continue;
		add_call(result, site, part->each[site->at]);
		tail_called |=
			insn_calls_helper(&program->code.insns.at[site->at], BPF_FUNC_tail_call);
	}
	return tail_called;
}

static struct count_result *add_empty_result(const struct counting *counting,
					     const struct counted_program *entry)
{
	vec_add(&counting->costs->programs)->name = entry->code.name;
	return vec_add(&counting->side->results);
}

/*
 * Adds the result of ENTRY from the last reading. With WHOLE_CHAIN nothing else was started, so
 * whatever other programs ran were tail-called, and are part of it. RUNS leaves out the times that
 * it tail-called itself.
 */
static void add_result(const struct counting *counting, const struct counted_program *entry,
		       uint64_t runs, bool whole_chain)
{
	struct count_result *result = add_empty_result(counting, entry);
	struct program_cost *cost = &counting->costs->programs.at[counting->side->results.len - 1];
	const struct counted_program *uncounted = entry->refusal ? entry : NULL;
	bool tail_called = !uncounted && add_part(cost, result, entry);

	vec_each(other, &counting->side->object.programs) {
		if (!whole_chain || !tail_called || *other == entry)
			continue;
		if (counted_runs(*other))
			add_part(cost, result, *other);
		if ((*other)->refusal && (*other)->type == entry->type)
			uncounted = *other;
	}
	vec_sort(&result->calls, most_frequent_first);
	cost->runs = uncounted ? 0 : runs;
	result->refused = uncounted;
	if (uncounted == entry)
		result->unavailable = xasprintf("%s", entry->refusal);
	else if (uncounted)
		result->unavailable = xasprintf("it may tail-call %s, which cannot be counted: %s",
						uncounted->code.name, uncounted->refusal);
	else if (!runs)
		result->unavailable = xasprintf("it did not run");
}

/* Returns how many packets the kernel ran. */
static int64_t run_packets(struct packets *packets, const struct prog *prog, struct error *err)
{
	struct bpf_test_run_opts test;
	int64_t runs = 0;

	packets->too_short = packets->too_long = 0;
	vec_each(packet, &packets->all) {
		int ret = packets_run(packets, prog, packet, NULL, &test);

		if (ret && !packets_note_refusal(packets, packet, ret))
			return fail_test_run(prog, &test, ret, err);
		runs += !ret;
	}
	return runs ?: fail_all_refused(packets, err);
}

static int count_entry(const struct counting *counting, const struct counted_program *entry,
		       struct error *err)
{
	cleanup(prog_close) struct prog prog = PROG_INIT;
	int ret =
		prog_adopt(&prog, fcntl(bpf_program__fd(entry->program), F_DUPFD_CLOEXEC, 0), err);
	int64_t runs;

	if (!ret && !test_run_kind(entry->type))
		return hint(err, fail_no_test_run(prog.name, entry->type, err),
			    "add '-- COMMAND' to attach it and count it under a workload");
	ret = ret ?: packets_check(&counting->count->packets, &prog, err);
	ret = ret ?: warn_of_empty_prog_arrays(&prog, err);
	runs = ret ?: run_packets(&counting->count->packets, &prog, err);
	ret = runs < 0 ? (int)runs : counted_object_read(&counting->side->object, err);
	if (!ret)
		add_result(counting, entry, runs, true);
	return ret;
}

/* In an object of several kinds of program, those that take another input are passed over. */
static int count_packets(const struct counting *counting, struct error *err)
{
	cleanup(object_file_close) struct object_file file = {};
	const struct object_setup *setup = &counting->setup;
	struct bpf_program *chosen = NULL;
	int ret = object_file_open(&file, counting->spec->path, false, err), last = 0;
	bool counted = false;

	ret = ret ?: object_set_up(&file, setup, err);
	if (!ret && (counting->spec->name || !bpf_object__next_program(file.object, NULL)))
		ret = object_choose_program(&file, counting->spec->name, &chosen, err);
	ret = ret ?: object_load(&file, setup, NULL, err);
	if (ret)
		return ret;
	vec_each(entry, &counting->side->object.programs) {
		if (chosen && (*entry)->program != chosen)
			continue;
		last = count_entry(counting, *entry, err);
		if (last && last != -EINVAL && last != -EOPNOTSUPP)
			return last;
		if (last)
			add_empty_result(counting, *entry)->unavailable =
				xasprintf("%s", err->message);
		counted |= !last;
	}
	return counted ? 0 : last;
}

/* The counters are read when the kernel has freed the programs, so that no run is half counted. */
static int count_command(const struct counting *counting, struct watch *watch, struct error *err)
{
	cleanup(private_cgroup_close) struct private_cgroup cgroup = PRIVATE_CGROUP_INIT;
	cleanup(attached_close) struct attached_object object = {};
	cleanup(timed_command_close) struct timed_command command = TIMED_COMMAND_INIT;
	const struct object_spec *spec = counting->spec;
	struct waiter waiter = watch_waiter(watch);
	int ret = attached_load(&object, spec->path, spec->name, &counting->setup, err);

	if (!ret && attached_needs_cgroup(&object))
		ret = private_cgroup_open(&cgroup, err);
	if (!ret && watch->signals < 0)
		ret = watch_open(watch, err);
	ret = ret ?: timed_command_prepare(&command, watch, counting->count->command, &cgroup, err);
	ret = ret ?: timed_command_read_events(&command, &object.file, err);
	ret = ret ?: attached_attach(&object, cgroup.fd, err);
	ret = ret ?: timed_command_run(&command, err);
	timed_command_close(&command);
	ret = ret ?: attached_remove(&object, &waiter, err);
	ret = ret ?: counted_object_read(&counting->side->object, err);
	vec_each(entry, &counting->side->object.programs)
		if (!ret && (!spec->name || streq(spec->name, (*entry)->code.name)))
			add_result(counting, *entry, counted_runs(*entry), spec->name);
	return ret;
}

int count_run(struct count *count, struct error *err)
{
	cleanup(watch_close) struct watch watch = WATCH_INIT;
	int ret = 0;

	for (size_t i = 0; !ret && i < count->costs.count; i++) {
		struct counting counting = { .count = count,
					     .spec = &count->specs[i],
					     .setup = *count->setup,
					     .side = &count->sides[i],
					     .costs = &count->costs.objects[i] };

		counting.setup.loader = counted_object_loader(&counting.side->object);
		counting.costs->path = counting.spec->path;
		ret = count->command ? count_command(&counting, &watch, err) :
				       count_packets(&counting, err);
	}
	return ret ?: objects_check_sources(count->specs, count->costs.count, count->setup, err);
}

int count_check_whole(const struct count *count, struct error *err)
{
	for (size_t i = 0; i < count->costs.count; i++) {
		const struct object_costs *object = &count->costs.objects[i];

		for (size_t j = 0; j < object->programs.len; j++)
			if (count->sides[i].results.at[j].refused)
				return hint(
					err,
					fail(err, -EOPNOTSUPP, "cannot count %s of %s: %s",
					     object->programs.at[j].name, object->path,
					     count->sides[i].results.at[j].unavailable),
					"'prog bench' can time it, and 'prog verify' shows how near the verifier's limits it is");
	}
	return 0;
}

void count_close(struct count *count)
{
	costs_done(&count->costs);
	packets_done(&count->packets);
	for (size_t i = 0; i < ARRAY_SIZE(count->sides); i++) {
		vec_each(result, &count->sides[i].results) {
			vec_done(&result->calls);
			free(result->unavailable);
		}
		vec_done(&count->sides[i].results);
		counted_object_close(&count->sides[i].object);
	}
}
