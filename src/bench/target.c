#include "bench/target.h"

#include <fcntl.h>

#include "base/input.h"
#include "base/log.h"
#include "base/text.h"
#include "maps/snapshot.h"

static int choose_program(const struct bench_target *target, struct bpf_program **chosen,
			  struct error *err)
{
	const struct bench_target_spec *spec = target->spec;
	struct bpf_program *program;
	char names[768] = "";
	size_t count = 0;

	bpf_object__for_each_program(program, target->file.object) {
		TEXT_LIST(names, bpf_program__name(program));
		if (!spec->name || streq(spec->name, bpf_program__name(program))) {
			*chosen = program;
			count++;
		}
	}
	if (count > 1)
		return hint(
			err,
			fail(err, -ENOTUNIQ, "%s holds several programs: %s", spec->path, names),
			"choose one: file %s name NAME", spec->path);
	if (!count)
		return hint(err,
			    fail(err, -ENOENT, "%s holds no program %s", spec->path,
				 spec->name ?: "at all"),
			    "its programs: %s", *names ? names : "none");
	if (bpf_program__type(*chosen) == BPF_PROG_TYPE_UNSPEC)
		return object_file_check_types(
			&target->file, "name a section such as SEC(\"xdp\") or SEC(\"tc\")", err);
	if (!test_run_kind(bpf_program__type(*chosen)))
		return fail_no_test_run(bpf_program__name(*chosen), bpf_program__type(*chosen),
					err);
	return 0;
}

bool bench_target_has_map(const struct bench_target *target, const char *name)
{
	return target->file.object && bpf_object__find_map_by_name(target->file.object, name);
}

static int restore_map(const struct object_file *file, const struct restore *restore,
		       struct error *err)
{
	cleanup(typed_map_close) struct typed_map typed = TYPED_MAP_INIT;

	return input_keep(restore->path, err)							 ?:
		       typed_map_adopt(&typed, object_file_map_fd(file, restore->map, err), err) ?:
		       snapshot_restore(&typed, restore->path, false, NULL, err);
}

static int load_object(struct bench_target *target, const struct restores *restores,
		       struct error *err)
{
	struct bpf_program *chosen = NULL, *program;
	struct bpf_map *map;
	int ret = object_file_open(&target->file, target->spec->path, false, err);

	ret = ret ?: choose_program(target, &chosen, err);
	if (ret)
		return ret;
	/* It may tail-call those of its own type. */
	bpf_object__for_each_program(program, target->file.object)
		if (program == chosen || bpf_program__type(program) != bpf_program__type(chosen))
			bpf_program__set_autoload(program, program == chosen);
	/* A map that is pinned by name would be production's own. */
	bpf_object__for_each_map(map, target->file.object)
		bpf_map__set_pin_path(map, NULL);
	ret = object_file_load(&target->file, NULL, err);
	vec_each(restore, restores)
		if (!ret && bench_target_has_map(target, restore->map))
			ret = restore_map(&target->file, restore, err);
	return ret   ?:
		       prog_adopt(&target->prog, fcntl(bpf_program__fd(chosen), F_DUPFD_CLOEXEC, 0),
				  err);
}

int bench_target_load(struct bench_target *target, const struct restores *restores,
		      struct error *err)
{
	/* While the old copy is there, the new one cannot take its place in memory. */
	cleanup(bench_target_close) struct bench_target old = BENCH_TARGET_INIT;
	struct prog *prog = &target->prog;
	int ret = 0;

	old.empty.prog.fd = take_fd(&target->empty.prog.fd);
	dispatcher_leave(&target->empty_entry);
	if (target->spec->path) {
		dispatcher_leave(&target->prog_entry);
		old.prog.fd = take_fd(&prog->fd);
		object_file_close(&target->file);
		ret = load_object(target, restores, err);
	} else if (prog->fd < 0) {
		ret = prog_open(prog, &target->spec->prog, err);
	}
	if (!ret && !test_run_kind(prog->info.type))
		return fail_no_test_run(prog->name, prog->info.type, err);
	return ret ?: empty_load(&target->empty, prog->info.type, err);
}

void bench_target_join_dispatcher(struct bench_target *target)
{
	struct error why;

	if (target->prog.info.type != BPF_PROG_TYPE_XDP || target->outside_dispatcher)
		return;
	target->outside_dispatcher =
		dispatcher_join(&target->prog_entry, target->prog.fd, &why) ||
		dispatcher_join(&target->empty_entry, target->empty.prog.fd, &why);
	if (target->outside_dispatcher)
		log_warning(
			"the time of %s may be off by some nanoseconds, as the kernel calls an attached XDP program faster than others: %s",
			target->prog.name, why.message);
}

void bench_target_close(struct bench_target *target)
{
	dispatcher_leave(&target->prog_entry);
	dispatcher_leave(&target->empty_entry);
	prog_close(&target->prog);
	empty_close(&target->empty);
	object_file_close(&target->file);
}
