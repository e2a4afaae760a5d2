/* What to tell the user about the targets, before they are timed. */
#include "bench/bench.h"

#include "base/log.h"
#include "kernel/cursor.h"
#include "profile/blind_spots.h"

static int check_maps(const struct bench *bench, struct error *err)
{
	const struct bench_target *first = &bench->results[0].target;
	const struct bench_target *last = &bench->results[bench->count - 1].target;
	int ret = map_sources_check(bench->setup->sources, &first->file,
				    bench->count == 2 ? &last->file : NULL, err);

	if (ret)
		return ret;
	for (size_t i = 0; i < bench->count; i++)
		if (!bench->results[i].target.spec->path)
			log_warning("%s is loaded, so these runs read and change its live maps",
				    bench->results[i].target.prog.name);
	return 0;
}

int warn_of_empty_prog_arrays(const struct prog *prog, struct error *err)
{
	auto_vec struct ids ids = {};
	int ret = prog_map_ids(prog, &ids, err);

	vec_each(id, &ids) {
		cleanup(map_close) struct map map = MAP_INIT;
		uint64_t count = 1;

		ret = ret ?: map_adopt(&map, object_open_id(&map_kind, *id, err), err);
		if (!ret && map_is(&map, MAP_OF_PROGS))
			ret = map_count(&map, NULL, &count, err);
		if (!ret && !count)
			log_warning(
				"the program array %s is empty, so the tail calls of %s do nothing, and only its own code is timed",
				map.info.name, prog->name);
	}
	return ret;
}

static int warn_of_blind_spots(const struct bench *bench, struct error *err)
{
	for (size_t i = 0; i < bench->count; i++) {
		const struct prog *prog = &bench->results[i].target.prog;
		unsigned int spots = 0;
		int ret = blind_spots_of_code(prog, &spots, err) ?:
				  warn_of_empty_prog_arrays(prog, err);

		if (ret)
			return ret;
		if (spots & BLIND_CALLBACKS)
			log_warning("%s: its timer or work queue callbacks are not timed",
				    prog->name);
		if (spots & BLIND_SLEEP)
			log_warning("%s: %s", prog->name, blind_spot_note(BLIND_SLEEP));
	}
	return 0;
}

int bench_check(const struct bench *bench, struct error *err)
{
	return check_maps(bench, err) ?: warn_of_blind_spots(bench, err);
}
