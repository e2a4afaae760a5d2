#include "kernel/bpffs.h"

#include <bpf/bpf.h>
#include <libgen.h>
#include <linux/magic.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include "base/log.h"
#include "base/text.h"
#include "kernel/container.h"
#include "kernel/mounts.h"

#define USUAL_MOUNT "/sys/fs/bpf"

bool is_in_bpffs(const char *path)
{
	struct statfs status;

	return statfs(path, &status) == 0 && (uint32_t)status.f_type == BPF_FS_MAGIC;
}

int bpffs_check_mounted(const char *path, struct error *err)
{
	auto_free char *other = NULL;
	int ret;

	if (!starts_with(path, USUAL_MOUNT "/") || is_in_bpffs(USUAL_MOUNT))
		return 0;
	ret = fail(err, -ENOENT, "nothing is pinned at %s: bpffs is not mounted there", path);
	other = mount_point_of("bpf", NULL);
	return other ? hint(err, ret, "bpffs is mounted at %s", other) :
		       hint(err, ret, "in a container, " PASS_IN(USUAL_MOUNT));
}

void warn_if_pins_hidden(void)
{
	auto_free char *mount_point = mount_point_of("bpf", NULL);

	if (!mount_point && in_container())
		log_warning(
			"pins may be missing: this container has no bpffs; " PASS_IN(USUAL_MOUNT));
}

/* Resolves PATH if it exists, and otherwise its nearest ancestor directory that exists. */
static char *nearest_existing(const char *path)
{
	auto_free char *copy = must(strdup(path));
	char *directory = copy;
	char *resolved;

	/* bpffs gives EPERM for any name with a dot. */
	while (!(resolved = realpath(directory, NULL)) && (errno == ENOENT || errno == EPERM) &&
	       !streq(directory, "."))
		directory = dirname(directory);
	return resolved;
}

int pinning_check(const struct pinning *pinning, const char *path, struct error *err)
{
	auto_free char *existing = nearest_existing(path);

	if (!existing)
		return fail_bpf(err, -errno, "cannot pin at %s", path);
	if (is_in_bpffs(existing))
		return 0;
	if (!streq(existing, USUAL_MOUNT))
		return hint(err, fail(err, -EINVAL, "cannot pin at %s: that is not in bpffs", path),
			    "pin under " USUAL_MOUNT ", or first run: mount -t bpf bpf DIRECTORY");
	if (pinning->no_mount)
		return hint(err, fail(err, -EINVAL, "cannot pin at %s: bpffs is not mounted", path),
			    "leave out --nomount, or run: mount -t bpf bpf " USUAL_MOUNT);
	if (mount("bpf", USUAL_MOUNT, "bpf", MS_NOSUID | MS_NODEV | MS_NOEXEC, "mode=0700"))
		return explain_privilege(
			err, hint(err, fail_sys(err, -errno, "cannot mount bpffs at " USUAL_MOUNT),
				  "in a container, " PASS_IN(USUAL_MOUNT)));
	if (in_container())
		log_warning(
			"the pin is in a new bpffs, which ends with this container; to keep it, " PASS_IN(
				USUAL_MOUNT));
	return 0;
}

static void make_parent_directories(struct pinning *pinning, const char *path)
{
	for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
		auto_free char *directory = must(strndup(path, slash - path));

		if (mkdir(directory, S_IRWXU) == 0)
			*vec_add(&pinning->made) = take_ptr(directory);
	}
}

static int explain_not_pinned(const char *path, int code, struct error *err)
{
	if (code == -EEXIST)
		return hint(err, fail(err, code, "%s exists already", path),
			    "choose another path, or remove that pin with rm");
	if (code == -EPERM && strchr(path, '.') && have_privilege())
		return hint(
			err,
			fail(err, code, "cannot pin at %s: bpffs allows no dot in a name", path),
			"write _ for the dot");
	return fail_bpf(err, code, "cannot pin at %s", path);
}

int pinning_add(struct pinning *pinning, int fd, const char *path, struct error *err)
{
	int ret = pinning_check(pinning, path, err);

	if (ret)
		return ret;
	make_parent_directories(pinning, path);
	ret = bpf_obj_pin(fd, path);
	if (ret)
		return like_bpftool(err, explain_not_pinned(path, ret, err), ret,
				    "can't pin the object (%s): %s", path, strerror(-ret));
	*vec_add(&pinning->made) = must(strdup(path));
	return 0;
}

void pinning_end(struct pinning *pinning)
{
	while (pinning->made.len) {
		auto_free char *path = pinning->made.at[--pinning->made.len];

		if (!pinning->keep)
			remove(path);
	}
	vec_done(&pinning->made);
}

int pin_one(int fd, const char *path, bool no_mount, struct error *err)
{
	cleanup(pinning_end) struct pinning pinning = { .no_mount = no_mount };
	int ret = pinning_add(&pinning, fd, path, err);

	pinning.keep = !ret;
	return ret;
}
