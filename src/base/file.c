#include "base/file.h"

#include <fcntl.h>
#include <libgen.h>
#include <stdarg.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/cleanup.h"
#include "base/clock.h"
#include "base/log.h"
#include "base/signals.h"
#include "base/text.h"

#define READ_STEP (64 << 10)

/* Our standard output, while a new_file has taken it over; otherwise -1. */
static int real_stdout = -1;

void blob_done(struct blob *blob)
{
	free(take_ptr(blob->data));
}

int file_read(const char *path, size_t limit, struct blob *blob, struct error *err)
{
	auto_fclose FILE *opened = NULL;
	VEC(char) bytes = {};
	FILE *file = stdin;

	if (!streq(path, "-") && !(file = opened = fopen(path, "re")))
		return fail_sys(err, -errno, "cannot open %s", path);
	/* The limit may be far more than the file needs, so the buffer grows. */
	do {
		size_t step = MIN(READ_STEP, limit + 1 - bytes.len);
		char *room = vec_add_many(&bytes, step);

		bytes.len -= step - fread(room, 1, step, file);
	} while (bytes.len <= limit && !feof(file) && !ferror(file));
	blob->size = bytes.len;
	vec_add(&bytes);
	blob->data = bytes.at;
	if (ferror(file))
		return fail_sys(err, -errno, "cannot read %s", path);
	if (blob->size > limit)
		return fail(err, -EFBIG, "%s is larger than the limit of %zu bytes", path, limit);
	return 0;
}

char *file_line(const char *path_format, ...)
{
	auto_fclose FILE *file = NULL;
	auto_free char *line = NULL;
	char path[PATH_MAX];
	size_t size = 0;
	va_list args;

	va_start(args, path_format);
	vsnprintf(path, sizeof(path), path_format, args);
	va_end(args);
	file = fopen(path, "re");
	if (!file || getline(&line, &size, file) < 0)
		return NULL;
	line[strcspn(line, "\n")] = '\0';
	return take_ptr(line);
}

static char *directory_of(const char *path)
{
	auto_free char *copy = must(strdup(path));

	return must(strdup(dirname(copy)));
}

static char *temporary_name(const char *path)
{
	auto_free char *directory = directory_of(path);

	return xasprintf("%s/.bpfgauge-%d-%llx", directory, getpid(), (unsigned long long)now_ns());
}

static int open_tmpfile(struct new_file *file, mode_t mode)
{
	auto_free char *directory = directory_of(file->path);
	auto_free char *name = NULL;
	int fd = open(directory, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);

	if (fd >= 0 || errno != EOPNOTSUPP)
		return fd;
	/* Some file systems, such as NFS, do not support O_TMPFILE. */
	name = temporary_name(file->path);
	fd = open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
	if (fd >= 0)
		TEXT_APPEND(file->temporary, "%s", name);
	return fd;
}

/*
 * True if PATH and FD are the same file. Character devices, such as a terminal or /dev/null, do not
 * count, because several outputs can safely share them.
 */
static bool is_same_file(const char *path, int fd)
{
	struct stat named, opened;

	return !stat(path, &named) && !fstat(fd, &opened) && !S_ISCHR(named.st_mode) &&
	       named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
}

static int take_over_stdout(void)
{
	fflush(stdout);
	real_stdout = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
	if (real_stdout < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
		return -1;
	return fcntl(real_stdout, F_DUPFD_CLOEXEC, 0);
}

void stdout_restore(void)
{
	if (real_stdout < 0)
		return;
	fflush(stdout);
	dup2(real_stdout, STDOUT_FILENO);
	closep(&real_stdout);
}

/*
 * True if another user may have created the old file in a shared directory such as /tmp, in order
 * to become the owner of our output.
 */
static bool may_be_planted(const char *path, const struct stat *old)
{
	auto_free char *directory = directory_of(path);
	struct stat status;

	return old->st_uid != geteuid() &&
	       (stat(directory, &status) ||
		((status.st_mode & S_ISVTX) && (status.st_mode & (S_IWOTH | S_IWGRP)) &&
		 old->st_uid != status.st_uid));
}

static void keep_owner_and_mode(struct new_file *file, int fd, const struct stat *old)
{
	if (may_be_planted(file->path, old))
		return;
	/* The mode comes first: only a file's owner may change it. */
	file->kept_mode = !fchmod(fd, old->st_mode & ACCESSPERMS);
	if (!file->kept_mode || fchown(fd, old->st_uid, old->st_gid))
		log_warning("the new %s cannot get the old one's owner and mode: %s", file->path,
			    strerror(errno));
}

int new_file_open(struct new_file *file, const char *path, mode_t mode, struct error *err)
{
	/* /dev/stdout and /dev/fd/N are symbolic links, but another user cannot create them. */
	bool descriptor = starts_with(path, "/dev/std") || starts_with(path, "/dev/fd/") ||
			  starts_with(path, "/proc/self/fd/");
	struct stat old;
	bool exists = lstat(path, &old) == 0;
	int fd;

	*file = (struct new_file){ .path = path, .direct = true };
	if (exists && S_ISLNK(old.st_mode) && !descriptor)
		return hint(err, fail(err, -ELOOP, "%s is a symbolic link", path),
			    "name the file that it points to, or remove the link");
	if (real_stdout >= 0 && (is_same_file(path, real_stdout) || streq(path, "/dev/stdout")))
		return fail_usage(err, "two outputs cannot both go to standard output");
	if (is_same_file(path, STDOUT_FILENO)) {
		fd = take_over_stdout();
	} else if (is_same_file(path, STDERR_FILENO)) {
		fd = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
	} else if (exists && !S_ISREG(old.st_mode)) {
		fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | (descriptor ? 0 : O_NOFOLLOW));
	} else {
		file->direct = false;
		fd = open_tmpfile(file, mode);
	}
	if (fd < 0)
		return fail_sys(err, -errno, "cannot write %s", path);
	if (file->direct)
		signals_watch_output(fd);
	else if (exists)
		keep_owner_and_mode(file, fd, &old);
	file->stream = must(fdopen(fd, "w"));
	return 0;
}

/*
 * Gives the file its final name. linkat() cannot replace an existing file, so in that case the file
 * is linked under a temporary name and then renamed.
 */
static int link_into_directory(struct new_file *file)
{
	auto_free char *self = xasprintf("/proc/self/fd/%d", fileno(file->stream));
	auto_free char *name = temporary_name(file->path);

	if (!*file->temporary) {
		if (linkat(AT_FDCWD, self, AT_FDCWD, file->path, AT_SYMLINK_FOLLOW) == 0)
			return 0;
		if (errno != EEXIST || linkat(AT_FDCWD, self, AT_FDCWD, name, AT_SYMLINK_FOLLOW))
			return -1;
		TEXT_APPEND(file->temporary, "%s", name);
	}
	if (rename(file->temporary, file->path))
		return -1;
	*file->temporary = '\0';
	return 0;
}

int new_file_commit(struct new_file *file, struct error *err)
{
	if (fflush(file->stream) || ferror(file->stream) ||
	    (!file->direct && (fsync(fileno(file->stream)) || link_into_directory(file))))
		return fail_sys(err, -errno, "cannot write %s", file->path);
	return 0;
}

void new_file_close(struct new_file *file)
{
	fclosep(&file->stream);
	file->stream = NULL;
	if (file->direct)
		signals_watch_output(-1);
	if (*file->temporary)
		unlink(file->temporary);
	*file->temporary = '\0';
}
