#include "kernel/pins.h"

#include <bpf/bpf.h>

#include "base/directories.h"
#include "kernel/mounts.h"

static void find_under(struct pins *pins, const struct object_kind *kind, char *directory)
{
	cleanup(fts_closep) FTS *tree = fts_open((char *[]){ directory, NULL },
						 FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);
	FTSENT *entry;

	while (tree && (entry = fts_read(tree))) {
		auto_close int fd = entry->fts_info == FTS_F ? bpf_obj_get(entry->fts_path) : -1;
		struct identity identity;

		if (fd >= 0 && object_is(kind, fd) && !kind->identify(fd, false, &identity))
			*vec_add(pins) = (struct pin){ .id = identity.id,
						       .path = must(strdup(entry->fts_path)) };
	}
}

static bool searched(const struct pins *pins, const char *directory)
{
	vec_each(pin, pins)
		if (starts_with(pin->path, directory) && pin->path[strlen(directory)] == '/')
			return true;
	return false;
}

void pins_find(struct pins *pins, const struct object_kind *kind)
{
	cleanup(endmntentp) FILE *mounts = mounts_open();
	struct mntent *mount;

	/* Several mounts can have the same mount point. Its pins must be listed only once. */
	while (mounts && (mount = getmntent(mounts)))
		if (streq(mount->mnt_type, "bpf") && !searched(pins, mount->mnt_dir))
			find_under(pins, kind, mount->mnt_dir);
}

void pins_done(struct pins *pins)
{
	vec_each(pin, pins)
		free(pin->path);
	vec_done(pins);
}
