#include "attach/cgroup.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include "base/directories.h"
#include "base/text.h"
#include "kernel/mounts.h"

/* The kernel allows 64 programs at one attach point of a cgroup. This is enough for 64 levels. */
#define MAX_PROGS 4096

/* The kernel's type of file handle for a cgroup. */
#define FILEID_KERNFS 0xfe

int cgroup_open(const char *path, struct error *err)
{
	auto_close int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	struct statfs status;

	if (fd >= 0 && !fstatfs(fd, &status) && status.f_type == CGROUP2_SUPER_MAGIC)
		return take_fd(&fd);
	return hint(
		err,
		fd < 0 ? fail_sys(err, -errno, "cannot open the cgroup %s", path) :
			 fail(err, -EINVAL, "%s is no cgroup of version 2", path),
		"a cgroup is a directory under the mount point that 'findmnt -t cgroup2' shows");
}

static int find_at(struct cgroup_progs *progs, int cgroup, const struct attach_point *point,
		   bool effective)
{
	uint32_t ids[MAX_PROGS], flags[MAX_PROGS];
	/*
	 * Only LSM programs have flags of their own. Other programs share the flags of their attach
	 * point, and a kernel before 6.0 cannot be asked for per-program flags.
	 */
	bool own_flags = !effective && point->type == BPF_LSM_CGROUP;
	LIBBPF_OPTS(bpf_prog_query_opts, query,
		    .query_flags = effective ? BPF_F_QUERY_EFFECTIVE : 0, .prog_ids = ids,
		    .prog_cnt = MAX_PROGS, .prog_attach_flags = own_flags ? flags : NULL);
	int ret = bpf_prog_query_opts(cgroup, point->type, &query);

	for (uint32_t i = 0; !ret && i < query.prog_cnt; i++)
		*vec_add(progs) =
			(struct cgroup_prog){ .id = ids[i],
					      .flags = own_flags ? flags[i] : query.attach_flags,
					      .point = point };
	/* This kernel has no such point. */
	return ret == -EINVAL || ret == -E2BIG ? 0 : ret;
}

int cgroup_progs_find(struct cgroup_progs *progs, int cgroup, bool effective, struct error *err)
{
	int ret = 0;

	for (const struct attach_point *point = cgroup_points; !ret && point->name; point++)
		ret = find_at(progs, cgroup, point, effective);
	return ret ? fail_bpf(err, ret, "cannot ask what is attached to a cgroup") : 0;
}

int cgroups_walk(const char *root, bool effective,
		 void (*visit)(void *context, const char *path, int level,
			       const struct cgroup_progs *progs),
		 void *context, struct error *err)
{
	auto_free char *top = root ? must(strdup(root)) : mount_point_of("cgroup2", NULL);
	auto_close int top_fd = top ? cgroup_open(top, err) : -1;
	cleanup(fts_closep) FTS *tree = NULL;
	FTSENT *entry;
	int ret = 0;

	if (!top)
		return hint(err, fail(err, -ENOENT, "cgroup2 is not mounted"),
			    "mount -t cgroup2 none /sys/fs/cgroup");
	if (top_fd < 0)
		return top_fd;
	while (strlen(top) > 1 && ends_with(top, "/"))
		top[strlen(top) - 1] = '\0';
	tree = fts_open((char *[]){ top, NULL },
			FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_XDEV | FTS_NOSTAT, NULL);
	/* A cgroup that is removed during the walk is skipped. */
	while ((!ret || ret == -ENOENT) && tree && (entry = fts_read(tree))) {
		auto_close int fd =
			entry->fts_info == FTS_D ? cgroup_open(entry->fts_path, err) : -1;
		auto_vec struct cgroup_progs progs = {};

		ret = fd < 0 ? 0 : cgroup_progs_find(&progs, fd, effective, err);
		if (progs.len)
			visit(context, entry->fts_path, entry->fts_level, &progs);
	}
	return ret == -ENOENT ? 0 : ret;
}

char *cgroup_path_of(uint64_t id, bool from_sample)
{
	auto_free char *top = (from_sample ? mount_point_of("cgroup", "perf_event") : NULL) ?:
				      mount_point_of("cgroup2", NULL);
	auto_free struct file_handle *handle = xcalloc(1, sizeof(*handle) + sizeof(id));
	auto_close int mount = top ? open(top, O_RDONLY | O_CLOEXEC) : -1, fd = -1;
	auto_free char *link = NULL, *path = NULL;

	*handle = (struct file_handle){ .handle_bytes = sizeof(id), .handle_type = FILEID_KERNFS };
	memcpy(handle->f_handle, &id, sizeof(id));
	fd = mount < 0 ? -1 : open_by_handle_at(mount, handle, O_PATH | O_CLOEXEC);
	link = xasprintf("/proc/self/fd/%d", fd);
	path = fd < 0 ? NULL : realpath(link, NULL);
	if (!path || !starts_with(path, top))
		return NULL;
	return must(strdup(path[strlen(top)] ? path + strlen(top) : "/"));
}
