#include "kernel/mounts.h"

#include "base/text.h"

FILE *mounts_open(void)
{
	return setmntent("/proc/self/mounts", "re");
}

char *mount_point_of(const char *type, const char *option)
{
	cleanup(endmntentp) FILE *mounts = mounts_open();
	struct mntent *mount;

	while (mounts && (mount = getmntent(mounts)))
		if (streq(mount->mnt_type, type) && (!option || hasmntopt(mount, option)))
			return must(strdup(mount->mnt_dir));
	return NULL;
}
