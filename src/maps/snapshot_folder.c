#include "maps/snapshot_folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "base/log.h"
#include "base/split.h"
#include "kernel/map_name.h"
#include "kernel/tail_call.h"
#include "maps/snapshot.h"

#define SUFFIX ".jsonl"
#define OWNER_ONLY 0700

static int find_maps(const struct prog *prog, struct ids *ids, struct error *err)
{
	cleanup(progs_close) struct progs chain = {};
	auto_vec struct ids all = {};
	int ret = progs_add(&chain, &(struct selector){ .by = BY_ID, .id = prog->info.id }, err);

	ret = ret ?: progs_add_chains(&chain, err);
	vec_each(each, &chain)
		ret = ret ?: prog_map_ids(each, &all, err);
	vec_each(id, &all)
		if (!ids_contain(ids, *id))
			*vec_add(ids) = *id;
	return ret;
}

/* A file name that is not hidden, stays in the folder, and is not among those TAKEN. */
static const char *claim_name(const struct map *map, const char *name, struct strings *taken)
{
	char *stem = xasprintf("%s%s", *name && *name != '.' ? "" : "_", name);

	for (char *slash = stem; (slash = strchr(slash, '/'));)
		*slash = '_';
	vec_each(other, taken) {
		if (!streq(*other, stem))
			continue;
		free(stem);
		stem = xasprintf("%s_%u", *other, map->info.id);
		if (!strchr(name, '.'))
			log_warning("two maps have the name '%s', so %s is saved as %s" SUFFIX,
				    name, map->name, stem);
		break;
	}
	strings_add(taken, stem);
	return stem;
}

static int save_map(const char *folder, uint32_t id, struct strings *taken, struct error *err)
{
	cleanup(typed_map_close) struct typed_map typed = TYPED_MAP_INIT;
	const struct map *map = &typed.map;
	char name[FULL_NAME_SIZE] = "";
	auto_free char *path = NULL;
	int ret = typed_map_adopt(&typed, object_open_id(&map_kind, id, err), err);

	if (ret)
		return ret;
	TEXT_APPEND(name, "%s", map->info.name);
	/* A section with no types holds only string literals, and libbpf fills .kconfig itself. */
	if (strchr(name, '.') && (!typed.schema.value_has_btf || ends_with(name, ".kconfig")))
		return 0;
	if (!map_is(map, MAP_PORTABLE)) {
		log_note("%s is not saved, since a map of type %s cannot be restored", map->name,
			 map_type_name(map->info.type));
		return 0;
	}
	map_lengthen_name(&map->info, name);
	path = xasprintf("%s/%s" SUFFIX, folder, claim_name(map, name, taken));
	/* A file that is replaced would keep its mode. */
	if (fchmodat(AT_FDCWD, path, S_IRUSR | S_IWUSR, AT_SYMLINK_NOFOLLOW) && errno == EPERM)
		return fail_sys(err, -errno, "cannot make %s private", path);
	return snapshot_save(&typed, NULL, path, NULL, err);
}

static int warn_of_others(const char *folder, const struct strings *saved, struct error *err)
{
	cleanup(folder_snapshots_done) struct folder_snapshots all = {};
	int ret = folder_snapshots_find(&all, folder, err);
	char others[768] = "";

	vec_each(snapshot, &all) {
		bool is_new = false;

		vec_each(name, saved)
			is_new |= streq(*name, snapshot->map);
		if (!is_new)
			TEXT_LIST(others, snapshot->path);
	}
	if (*others)
		log_warning(
			"the folder also holds older snapshots, which 'prog bench' would restore too: %s",
			others);
	return ret;
}

int folder_snapshots_save(const char *folder, const struct prog *prog, struct error *err)
{
	cleanup(strings_done) struct strings taken = {};
	auto_vec struct ids ids = {};
	int ret = find_maps(prog, &ids, err);

	if (!ret && mkdir(folder, OWNER_ONLY) && errno != EEXIST)
		return fail_sys(err, -errno, "cannot create the folder %s", folder);
	vec_each(id, &ids)
		ret = ret ?: save_map(folder, *id, &taken, err);
	return ret || !taken.len ? ret : warn_of_others(folder, &taken, err);
}

static int is_snapshot(const struct dirent *entry)
{
	return *entry->d_name != '.' &&
	       (ends_with(entry->d_name, SUFFIX) || ends_with(entry->d_name, SUFFIX ".gz"));
}

int folder_snapshots_find(struct folder_snapshots *snapshots, const char *folder, struct error *err)
{
	auto_free struct dirent **entries = NULL;
	int count = scandir(folder, &entries, is_snapshot, alphasort);

	if (count < 0)
		return fail_sys(err, -errno, "cannot read the folder %s", folder);
	for (int i = 0; i < count; i++) {
		auto_free struct dirent *entry = entries[i];
		const char *name = entry->d_name;
		char *map = must(strndup(name, strstr(name, SUFFIX) - name));

		*vec_add(snapshots) =
			(struct folder_snapshot){ .map = map,
						  .path = xasprintf("%s/%s", folder, name),
						  .is_variables = strchr(map, '.') };
	}
	for (size_t i = 1; i < snapshots->len; i++)
		if (streq(snapshots->at[i - 1].map, snapshots->at[i].map))
			return hint(err,
				    fail(err, -ENOTUNIQ, "%s holds two snapshots of %s", folder,
					 snapshots->at[i].map),
				    "remove %s or %s", snapshots->at[i - 1].path,
				    snapshots->at[i].path);
	if (count)
		return 0;
	return hint(err, fail(err, -ENOENT, "the folder %s holds no snapshots", folder),
		    "'prog capture ... maps FOLDER' saves them, as MAP_NAME" SUFFIX);
}

void folder_snapshots_done(struct folder_snapshots *snapshots)
{
	vec_each(snapshot, snapshots) {
		free(snapshot->map);
		free(snapshot->path);
	}
	vec_done(snapshots);
}

bool folder_name_matches(const char *saved, const char *name)
{
	return strlen(saved) == BPF_OBJ_NAME_LEN - 1 ? starts_with(name, saved) :
						       streq(name, saved);
}
