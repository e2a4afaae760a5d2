#include "map_errors/failures.h"

#include "base/clock.h"
#include "base/log.h"
#include "kernel/cursor.h"

void failures_open(struct failures *failures)
{
	struct error why;

	failures->has_code = !code_map_open(&failures->code, false, &why);
	if (!failures->has_code)
		log_warning("failures get no program or line: %s", why.message);
}

void failures_start_window(struct failures *failures)
{
	keyset_done(&failures->sites);
	failures->sites.key_size = sizeof(struct failure_site);
	failures->counts.len = 0;
}

static int add_new_programs(struct failures *failures, const struct ids *loaded, struct error *err)
{
	uint32_t newest = failures->progs.len ? failures->progs.at[failures->progs.len - 1] : 0;

	vec_each(id, loaded) {
		cleanup(prog_close) struct prog prog = PROG_INIT;
		int ret;

		if (*id <= newest)
			continue;
		ret = prog_adopt(&prog, object_open_id(&prog_kind, *id, err), err);
		if (!ret && !starts_with(prog.name, OWN_PREFIX))
			ret = code_map_add(&failures->code, &prog, err);
		if (ret && ret != -ENOENT)
			return ret;
		*vec_add(&failures->progs) = *id;
	}
	return 0;
}

/* Both lists are in ascending order. */
static void remove_unloaded_programs(struct failures *failures, const struct ids *loaded)
{
	size_t kept = 0, next = 0;

	vec_each(id, &failures->progs) {
		while (next < loaded->len && loaded->at[next] < *id)
			next++;
		if (next < loaded->len && loaded->at[next] == *id)
			failures->progs.at[kept++] = *id;
		else
			code_map_remove(&failures->code, *id);
	}
	failures->progs.len = kept;
}

static char *name_of_map(uint32_t id)
{
	auto_close int fd = map_kind.open_id(id);
	struct identity identity;

	return fd < 0 || map_kind.identify(fd, true, &identity) ? NULL :
								  xasprintf("%s", identity.name);
}

/* The innermost program in the chain made the call. Each address is that of a return. */
static struct frame caller_of(struct failures *failures, const struct failure_site *site)
{
	struct frame frame = { .image = NONE, .line = NONE };

	for (size_t i = 0;
	     failures->has_code && frame.image == NONE && i < FAILURE_FRAMES && site->frames[i];
	     i++)
		frame = code_map_locate(&failures->code, site->frames[i] - 1, now_ns());
	return frame;
}

static size_t failure_for(struct failures *failures, const struct failure_site *site)
{
	struct frame frame = caller_of(failures, site);
	const struct image *image =
		frame.image == NONE ? NULL : &failures->code.images.at[frame.image];
	const struct image_line *line =
		image && frame.line != NONE ? &image->lines.at[frame.line] : NULL;
	struct failure added = { .map_id = site->map_id,
				 .error = site->error,
				 .prog_id = image ? image->prog_id : 0,
				 .line = line ? line->number : 0 };

	vec_each(old, &failures->all)
		if (old->map_id == added.map_id && old->error == added.error &&
		    old->prog_id == added.prog_id && old->line == added.line &&
		    streq_or_null(old->file, line ? line->file : NULL))
			return old - failures->all.at;
	added.map_name = name_of_map(site->map_id);
	added.prog_name = image ? xasprintf("%s", image->name) : NULL;
	added.file = line ? xasprintf("%s", line->file) : NULL;
	added.source = line ? xasprintf("%s", line->source) : NULL;
	*vec_add(&failures->all) = added;
	return failures->all.len - 1;
}

static void add_site(struct failures *failures, const struct failure_site *site, uint64_t count)
{
	size_t number = keyset_add(&failures->sites, site);
	struct site_count *known;

	if (number == failures->counts.len)
		vec_add(&failures->counts)->failure = failure_for(failures, site);
	known = &failures->counts.at[number];
	failures->all.at[known->failure].count += count - known->count;
	known->count = count;
}

int failures_read(struct failures *failures, const struct failure_probes *probes, struct error *err)
{
	cleanup(map_close) struct map map = MAP_INIT;
	cleanup(cursor_close) struct cursor cursor = {};
	auto_vec struct ids loaded = {};
	int ret = 0;

	if (failures->has_code)
		ret = object_find(&prog_kind, &(struct selector){ .by = BY_NOTHING }, &loaded, err) ?:
			      add_new_programs(failures, &loaded, err);
	ret = ret ?: map_adopt(&map, failure_probes_sites(probes, err), err);
	ret = ret ?: cursor_open(&cursor, &map, err);
	while (ret >= 0 && (ret = cursor_step(&cursor, err)) > 0)
		for (uint32_t i = 0; i < cursor.batch.count; i++)
			add_site(failures, cursor_key(&cursor, i),
				 *(uint64_t *)cursor_value(&cursor, i));
	remove_unloaded_programs(failures, &loaded);
	return ret;
}

void failures_close(struct failures *failures)
{
	vec_each(failure, &failures->all) {
		free(failure->map_name);
		free(failure->prog_name);
		free(failure->file);
		free(failure->source);
	}
	vec_done(&failures->all);
	code_map_close(&failures->code);
	vec_done(&failures->progs);
	keyset_done(&failures->sites);
	vec_done(&failures->counts);
}
