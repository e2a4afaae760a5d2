#include "object/map_sources.h"

#include "base/input.h"
#include "base/log.h"
#include "base/memory.h"
#include "kernel/cursor.h"
#include "kernel/entry.h"
#include "maps/snapshot.h"
#include "maps/snapshot_folder.h"
#include "maps/store.h"
#include "object/variables.h"

struct map_contents {
	struct schema schema;
	struct entry_set entries;
};

int map_sources_open(struct map_sources *sources, const struct restores *restores,
		     const char *folder, struct error *err)
{
	cleanup(folder_snapshots_done) struct folder_snapshots snapshots = {};
	int ret = folder ? folder_snapshots_find(&snapshots, folder, err) : 0;

	vec_each(restore, restores) {
		*vec_add(sources) =
			(struct map_source){ .map = must(strdup(restore->map)),
					     .path = restore->path ? must(strdup(restore->path)) :
								     NULL,
					     .live = restore->live };
		if (!ret && restore->path)
			ret = input_keep(restore->path, err);
	}
	vec_each(snapshot, &snapshots)
		*vec_add(sources) = (struct map_source){ .map = take_ptr(snapshot->map),
							 .path = take_ptr(snapshot->path),
							 .from_folder = true,
							 .is_variables = snapshot->is_variables };
	return ret;
}

static struct map_contents *add_contents(struct map_source *source, struct schema *schema,
					 const struct map *destination)
{
	struct map_contents *contents = *vec_add(&source->contents) = xcalloc(1, sizeof(*contents));

	contents->schema = *schema;
	*schema = (struct schema){};
	entry_set_init(&contents->entries, &contents->schema, destination, NULL);
	return contents;
}

static int read_variables(struct map_source *source, struct error *err)
{
	cleanup(snapshot_close) struct snapshot snapshot = {};
	struct schema borrowed;
	int ret = snapshot_open(&snapshot, source->path, err);

	if (ret)
		return ret;
	if (!snapshot.has_header)
		return hint(
			err,
			fail(err, -EINVAL, "%s has no header to name its variables", source->path),
			"save it again with 'map save', or set the variables with 'var'");
	/* The entries are read in the snapshot's own layout, which the contents take over. */
	borrowed = snapshot.schema;
	ret = snapshot_read(&snapshot, &add_contents(source, &borrowed, NULL)->entries, err);
	snapshot.schema = (struct schema){};
	return ret;
}

int map_sources_set_variables(struct map_sources *sources, const struct object_file *file,
			      struct error *err)
{
	vec_each(source, sources) {
		const struct map_contents *saved;
		int ret;

		if (!source->is_variables)
			continue;
		ret = source->contents.len ? 0 : read_variables(source, err);
		if (ret)
			return ret;
		saved = source->contents.at[0];
		if (!saved->entries.keys.count)
			continue;
		ret = variables_copy(file, saved->schema.value.type,
				     entry_set_values(&saved->entries, 0), err);
		if (ret < 0)
			return within(err, ret, "cannot use %s", source->path);
		source->used |= ret > 0;
	}
	return 0;
}

static int read_entries(const struct map_source *source, struct entry_set *entries,
			struct error *err)
{
	cleanup(typed_map_close) struct typed_map live = TYPED_MAP_INIT;
	int ret;

	if (source->path)
		return snapshot_read_for_test(source->path, entries, err);
	ret = typed_map_open(&live, &source->live, err);
	ret = ret ?: store_check_portable(&live.map, err);
	return ret ?: entry_set_add_map(entries, &live, err);
}

static int write_entries(const struct map *map, const struct entry_set *entries, struct error *err)
{
	size_t count = entries->keys.count;
	uint64_t written = 0;
	int ret = 0;

	if (map->info.map_flags & BPF_F_NO_PREALLOC)
		ret = memory_check(count * (map->info.key_size + map->span), "the entries", err);
	return ret   ?:
		       entries_write(map, entries->keys.keys.at, entries->values.at, count, BPF_ANY,
				     &written, err);
}

/* An LRU map starts to evict before it is full. Nothing of the user's is lost, so this is no error.
 */
static int warn_of_evictions(const struct map *map, const struct map_source *source, size_t count,
			     struct error *err)
{
	uint64_t held = 0;
	int ret = map_count(map, NULL, &held, err);

	if (!ret && held < count)
		log_warning("the LRU map %s kept only %llu of its %zu entries", source->map,
			    (unsigned long long)held, count);
	return ret;
}

static int fill_map(struct map_source *source, const struct object_file *file, const char *name,
		    struct error *err)
{
	cleanup(typed_map_close) struct typed_map typed = TYPED_MAP_INIT;
	const struct map *map = &typed.map;
	struct map_contents *contents;
	int ret = typed_map_adopt(&typed, object_file_map_fd(file, name, err), err);

	ret = ret ?: store_check_portable(map, err);
	if (ret)
		return ret;
	vec_each(known, &source->contents)
		if ((*known)->schema.map_type == map->info.type &&
		    schemas_agree(&(*known)->schema, &typed.schema))
			return write_entries(map, &(*known)->entries, err);
	contents = add_contents(source, &typed.schema, map);
	ret = read_entries(source, &contents->entries, err);
	contents->entries.destination = NULL;
	ret = ret ?: write_entries(map, &contents->entries, err);
	if (!ret && map_is(map, MAP_EVICTS))
		ret = warn_of_evictions(map, source, contents->entries.keys.count, err);
	return ret;
}

/* The name of the object's map that SOURCE is for, or NULL. */
static const char *map_for(const struct map_source *source, const struct object_file *file)
{
	const struct bpf_map *map, *found;

	if (!file->object || source->is_variables)
		return NULL;
	found = bpf_object__find_map_by_name(file->object, source->map);
	bpf_object__for_each_map(map, file->object)
		if (!found && source->from_folder &&
		    folder_name_matches(source->map, bpf_map__name(map)))
			found = map;
	return found ? bpf_map__name(found) : NULL;
}

/* True if "restore" names the map, or the folder has a file with its whole name. */
static bool gives_way(const struct map_sources *sources, const struct map_source *source,
		      const char *name)
{
	vec_each(other, sources)
		if (source->from_folder && other != source && streq(other->map, name))
			return true;
	return false;
}

int map_sources_fill(struct map_sources *sources, const struct object_file *file, struct error *err)
{
	vec_each(source, sources) {
		const char *name = map_for(source, file);
		int ret = name && !gives_way(sources, source, name) ?
				  fill_map(source, file, name, err) :
				  0;

		if (ret)
			return within(err, ret, "cannot restore %s", name);
		source->used |= name != NULL;
	}
	return 0;
}

/* Otherwise a constant that was renamed would give two versions different settings, in silence. */
static void warn_of_unsaved_variables(const struct map_sources *sources,
				      const struct object_file *file)
{
	auto_vec struct variables variables = {};
	bool any_saved = false;
	char names[768] = "";

	if (file && file->object)
		variables_find(&variables, file->object);
	vec_each(variable, &variables) {
		bool saved = false;

		vec_each(source, sources) {
			if (!source->is_variables || !source->contents.len)
				continue;
			any_saved = true;
			saved |= type_field(source->contents.at[0]->schema.value.type,
					    variable->name, strlen(variable->name), 0) != NULL;
		}
		if (!saved && !variable->folded)
			TEXT_LIST(names, variable->name);
	}
	if (file && any_saved && *names)
		log_warning("the folder has no value for these variables of %s: %s", file->path,
			    names);
}

int map_sources_check(const struct map_sources *sources, const struct object_file *first,
		      const struct object_file *second, struct error *err)
{
	const struct object_file *object = first->object || !second ? first : second;
	bool folder_used = false;
	char unused[768] = "";

	warn_of_unsaved_variables(sources, first);
	warn_of_unsaved_variables(sources, second);
	vec_each(source, sources) {
		bool in_first = map_for(source, first);

		if (!source->used && !source->from_folder)
			return object_file_map_fd(object, source->map, err);
		if (!source->used)
			TEXT_LIST(unused, source->path);
		folder_used |= source->used && source->from_folder;
		if (second && in_first != (map_for(source, second) != NULL))
			log_warning("%s is restored only for the %s target", source->map,
				    in_first ? "first" : "second");
	}
	if (*unused && !folder_used)
		return hint(
			err,
			fail(err, -ENOENT, "%s has no map for any of these: %s", object->path,
			     unused),
			"each snapshot in the folder is named after its map, as MAP_NAME.jsonl");
	if (*unused)
		log_warning(
			"no map or variable has a name that fits these, so they are not used: %s",
			unused);
	return 0;
}

void map_sources_close(struct map_sources *sources)
{
	vec_each(source, sources) {
		vec_each(contents, &source->contents) {
			entry_set_done(&(*contents)->entries);
			schema_done(&(*contents)->schema);
			free(*contents);
		}
		vec_done(&source->contents);
		free(source->map);
		free(source->path);
	}
	vec_done(sources);
}
