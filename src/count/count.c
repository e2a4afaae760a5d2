#include "count/count.h"

#include <fcntl.h>
#include <sys/param.h>

#include "base/log.h"
#include "input/timed_command.h"
#include "kernel/test_run.h"
#include "object/attached.h"

/* One object while it is counted. */
struct counting {
	struct count *count;
	const struct object_spec *spec;
	struct object_setup setup;
	struct count_side *side;
};

/* Programs whose sections start with "?" are for their loader to choose. */
static void warn_of_optional_programs(const struct counting *counting,
				      const struct object_file *file)
{
	struct bpf_program *program;
	char names[768] = "";

	bpf_object__for_each_program(program, file->object)
		if (!bpf_program__autoload(program))
			TEXT_LIST(names, bpf_program__name(program));
	if (*names && !counting->spec->name)
		log_warning(
			"these programs of %s are optional, and are counted only if 'name' chooses them: %s",
			file->path, names);
}

/* Keeps the largest numbers of packets that any program's runs had to skip. */
static int run_packets(struct packets *packets, const struct prog *prog, struct error *err)
{
	uint64_t too_short = packets->too_short, too_long = packets->too_long;
	struct bpf_test_run_opts test;
	bool any_ran = false;
	int ret = 0;

	packets->too_short = packets->too_long = 0;
	vec_each(packet, &packets->all) {
		ret = packets_run(packets, prog, packet, NULL, &test);
		if (ret && !packets_note_refusal(packets, packet, ret))
			return fail_test_run(prog, &test, ret, err);
		any_ran |= !ret;
	}
	ret = any_ran ? 0 : fail_all_refused(packets, err);
	packets->too_short = MAX(too_short, any_ran ? packets->too_short : 0);
	packets->too_long = MAX(too_long, any_ran ? packets->too_long : 0);
	return ret;
}

static int count_entry(const struct counting *counting, struct counted_program *entry,
		       struct error *err)
{
	cleanup(prog_close) struct prog prog = PROG_INIT;
	int ret, fd = fcntl(bpf_program__fd(entry->program), F_DUPFD_CLOEXEC, 0);

	if (fd < 0)
		return fail_sys(err, -errno, "cannot open the program %s", entry->code.name);
	ret = prog_adopt(&prog, fd, err);
	if (!ret && !test_run_kind(entry->type))
		return hint(err, fail_no_test_run(prog.name, entry->type, err),
			    "add '-- COMMAND' to attach it and count it under a workload");
	ret = ret ?: packets_check(&counting->count->packets, &prog, err);
	ret = ret ?: run_packets(&counting->count->packets, &prog, err);
	ret = ret ?: counted_object_read(&counting->side->object, err);
	entry->is_entry = true;
	if (!ret)
		count_side_add_entry(counting->side, entry);
	entry->is_entry = false;
	return ret;
}

/* A program that the object puts in a program array is not started directly, unless all are. */
static bool is_only_tail_called(const struct counted_object *object,
				const struct counted_program *program)
{
	vec_each(other, &object->programs)
		if (!(*other)->in_prog_array && (*other)->type == program->type)
			return program->in_prog_array;
	return false;
}

/* In an object of several kinds of program, those that take another input are passed over. */
static int count_entries(const struct counting *counting, struct error *err)
{
	struct count_side *side = counting->side;
	const char *name = counting->spec->name;
	bool counted = false;
	int ret = 0;

	vec_each(entry, &side->object.programs) {
		if (name ? !streq(name, (*entry)->code.name) :
			   is_only_tail_called(&side->object, *entry))
			continue;
		ret = count_entry(counting, *entry, err);
		if (ret && ret != -EINVAL && ret != -EOPNOTSUPP)
			return ret;
		if (ret)
			count_side_add_missing(side, (*entry)->code.name, err->message);
		counted |= !ret;
	}
	vec_each(target, &side->object.programs)
		if (!name && is_only_tail_called(&side->object, *target))
			count_side_add_target(side, *target);
	return counted ? 0 : ret;
}

static int count_packets(const struct counting *counting, struct error *err)
{
	cleanup(object_file_close) struct object_file file = {};
	const struct object_setup *setup = &counting->setup;
	struct bpf_program *chosen;
	int ret = object_file_open(&file, counting->spec->path, NULL, err);

	ret = ret ?: object_set_up(&file, setup, err);
	if (!ret && (counting->spec->name || !bpf_object__next_program(file.object, NULL)))
		ret = object_choose_program(&file, counting->spec->name, &chosen, err);
	ret = ret ?: object_load(&file, setup, NULL, err);
	ret = ret ?: counted_object_find_targets(&counting->side->object, &file, err);
	if (ret)
		return ret;
	warn_of_optional_programs(counting, &file);
	return count_entries(counting, err);
}

static void add_attached_results(const struct counting *counting)
{
	vec_each(program, &counting->side->object.programs) {
		if ((*program)->is_entry)
			count_side_add_entry(counting->side, *program);
		else if (!counting->spec->name)
			count_side_add_target(counting->side, *program);
	}
}

/* The counters are read when the kernel has freed the programs, so that no run is half counted. */
static int count_command(const struct counting *counting, struct watch *watch, struct error *err)
{
	cleanup(private_cgroup_close) struct private_cgroup cgroup = PRIVATE_CGROUP_INIT;
	cleanup(attached_close) struct attached_object object = {};
	cleanup(timed_command_close) struct timed_command command = TIMED_COMMAND_INIT;
	struct counted_object *counted = &counting->side->object;
	const struct object_spec *spec = counting->spec;
	struct waiter waiter = watch_waiter(watch);
	int ret = attached_load(&object, spec->path, spec->name, &counting->setup, err);

	ret = ret ?: counted_object_find_targets(counted, &object.file, err);
	if (ret)
		return ret;
	warn_of_optional_programs(counting, &object.file);
	if (attached_needs_cgroup(&object))
		ret = private_cgroup_open(&cgroup, err);
	if (!ret && watch->signals < 0)
		ret = watch_open(watch, err);
	ret = ret ?: timed_command_prepare(&command, watch, counting->count->command, &cgroup, err);
	ret = ret ?: timed_command_read_events(&command, &object.file, err);
	ret = ret ?: attached_attach(&object, cgroup.fd, err);
	vec_each(attached, &object.programs)
		vec_each(program, &counted->programs)
			(*program)->is_entry |= (*program)->id == attached->id;
	ret = ret ?: timed_command_run(&command, err);
	timed_command_close(&command);
	ret = ret ?: attached_remove(&object, &waiter, err);
	ret = ret ?: counted_object_read(counted, err);
	if (!ret)
		add_attached_results(counting);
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
					     .side = &count->sides[i] };

		counting.setup.loader = counted_object_loader(&counting.side->object);
		counting.side->costs = &count->costs.objects[i];
		counting.side->costs->path = counting.spec->path;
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
	for (size_t i = 0; i < ARRAY_SIZE(count->sides); i++)
		count_side_close(&count->sides[i]);
}
