#include "record/settings.h"

#include <sys/param.h>

#include "maps/store.h"
#include "perf/event_names.h"
#include "value/encode_words.h"

/* The slots that TERM names, of a map that has COUNT. */
static int list_slots(const struct term *term, uint32_t count, const char *limit,
		      struct entry_set *slots, struct error *err)
{
	const struct slot_range all = { .first = 0, .last = count - 1 };
	const struct slot_range *ranges = term->slots.len ? term->slots.at : &all;
	int ret = 0;

	for (size_t i = 0; i < MAX(term->slots.len, 1); i++) {
		if (ranges[i].last >= count)
			return fail(err, -ERANGE, "the index %u is out of range: there are %u %s",
				    ranges[i].last, count, limit);
		for (uint32_t slot = ranges[i].first; !ret && slot <= ranges[i].last; slot++)
			ret = entry_set_add(slots, &slot, NULL, err);
	}
	return ret;
}

static int set_values(const struct typed_map *typed, const struct term *term,
		      struct entry_set *slots, struct error *err)
{
	cleanup(patch_done) struct patch value = {};
	int ret;

	if (!map_is(&typed->map, MAP_ALWAYS_FULL))
		return hint(err,
			    fail(err, -EINVAL, "%s is of type %s, and .value fills arrays",
				 term->name, map_type_name(typed->map.info.type)),
			    "a record_start hook can fill any map");
	patch_init(&value, &typed->schema.value);
	ret = encode_words(&value, &term->word, 1, err);
	if (ret < 0)
		return ret;
	ret = list_slots(term, typed->map.info.max_entries, "slots", slots, err);
	if (ret)
		return ret;
	return store_update(&typed->map, slots,
			    &(struct update){ .value = &value, .cpu = ALL_CPUS, .flags = BPF_ANY },
			    err);
}

/* The map keeps the event for as long as the object is open. */
static int store_event(const struct map *map, const struct term *term, const struct event *event,
		       const struct pmus *pmus, int cpu, struct error *err)
{
	struct perf_event_attr attr;
	auto_close int fd =
		event_attr(event, pmus, cpu, &attr) ? event_open(&attr, cpu, -1) : -ENOENT;
	auto_free char *refusal = fd < 0 ? event_refusal(event, pmus, fd) : NULL;
	int ret;

	if (fd < 0)
		return hint(
			err,
			fail(err, fd, "cannot count %s on CPU %d: %s", term->word, cpu, refusal),
			"'bpfgauge prog profile help' lists what this machine can count");
	ret = bpf_map_update_elem(map->fd, &cpu, &fd, BPF_ANY);
	return ret ? fail_bpf(err, ret, "cannot store %s in %s", term->word, term->name) : 0;
}

static int set_events(const struct map *map, const struct term *term, const struct pmus *pmus,
		      struct entry_set *slots, struct error *err)
{
	struct event event;
	struct cpus online;
	int ret, n_cpus = cpus_online(&online, err);
	bool fewer_slots = map->info.max_entries < (uint32_t)n_cpus;

	if (n_cpus < 0)
		return n_cpus;
	if (map->info.type != BPF_MAP_TYPE_PERF_EVENT_ARRAY)
		return fail(err, -EINVAL, "%s is of type %s, and .event fills perf event arrays",
			    term->name, map_type_name(map->info.type));
	if (fewer_slots && !term->slots.len)
		return hint(
			err,
			fail(err, -ERANGE, "%s has %u slots for %d CPUs", term->name,
			     map->info.max_entries, n_cpus),
			"leave out its max_entries to get a slot for each, or name the CPUs: .event[0]");
	ret = event_lookup(&event, term->word, "event", pmus, err);
	if (!ret)
		ret = list_slots(term, MIN(map->info.max_entries, (uint32_t)n_cpus),
				 fewer_slots ? "slots" : "CPUs", slots, err);
	for (size_t i = 0; !ret && i < slots->keys.count; i++) {
		int cpu = *(int *)keyset_key(&slots->keys, i);

		if (term->slots.len || cpus_contain(&online, cpu))
			ret = store_event(map, term, &event, pmus, cpu, err);
	}
	return ret;
}

int map_term_apply(const struct object_file *file, const struct term *term, const struct pmus *pmus,
		   struct error *err)
{
	cleanup(typed_map_close) struct typed_map typed = TYPED_MAP_INIT;
	cleanup(entry_set_done) struct entry_set slots = {};
	int ret = typed_map_adopt(&typed, object_file_map_fd(file, term->name, err), err);

	if (ret)
		return ret;
	entry_set_init(&slots, &typed.schema, NULL, NULL);
	return term->kind == TERM_MAP_VALUE ? set_values(&typed, term, &slots, err) :
					      set_events(&typed.map, term, pmus, &slots, err);
}
