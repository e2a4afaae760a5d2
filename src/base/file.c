#include "base/file.h"

#include <fcntl.h>
#include <libgen.h>
#include <stdarg.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/cleanup.h"
#include "base/clock.h"
#include "base/text.h"

void blob_free(struct blob *blob)
{
	free(take_ptr(blob->data));
}

int file_read(const char *path, size_t limit, struct blob *blob, struct error *err)
{
	auto_fclose FILE *opened = NULL;
	FILE *file = stdin;

	if (!streq(path, "-") && !(file = opened = fopen(path, "re")))
		return fail_sys(err, -errno, "cannot open %s", path);
	blob->data = xcalloc(limit + 2, 1);
	blob->size = fread(blob->data, 1, limit + 1, file);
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

static char *folder_of(const char *path)
{
	auto_free char *copy = must(strdup(path));

	return must(strdup(dirname(copy)));
}

static char *temporary_name(const char *path)
{
	auto_free char *folder = folder_of(path);

	return xasprintf("%s/.bpfgauge-%d-%llx", folder, getpid(), (unsigned long long)now_ns());
}

static int open_unnamed(struct new_file *file, mode_t mode)
{
	auto_free char *folder = folder_of(file->path);
	auto_free char *name = NULL;
	int fd = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);

	if (fd >= 0 || errno != EOPNOTSUPP)
		return fd;
	/* NFS, for one, has no files without a name. */
	name = temporary_name(file->path);
	fd = open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
	if (fd >= 0)
		TEXT_APPEND(file->temporary, "%s", name);
	return fd;
}

int new_file_open(struct new_file *file, const char *path, mode_t mode, struct error *err)
{
	/* /dev/stdout and /dev/fd/N are links, but none that another user can plant. */
	bool descriptor = starts_with(path, "/dev/std") || starts_with(path, "/dev/fd/");
	struct stat old;
	bool exists = lstat(path, &old) == 0;
	int fd;

	*file = (struct new_file){ .path = path };
	if (exists && S_ISLNK(old.st_mode) && !descriptor)
		return hint(err, fail(err, -ELOOP, "%s is a symbolic link", path),
			    "name the file that it points to, or remove the link");
	file->direct = exists && !S_ISREG(old.st_mode);
	if (file->direct)
		fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | (descriptor ? 0 : O_NOFOLLOW));
	else
		fd = open_unnamed(file, mode);
	if (fd < 0)
		return fail_sys(err, -errno, "cannot write %s", path);
	file->stream = must(fdopen(fd, "w"));
	return 0;
}

/* A link cannot replace a file, so to do that the new one has another name for an instant. */
static int give_name(struct new_file *file)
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
	    (!file->direct && (fsync(fileno(file->stream)) || give_name(file))))
		return fail_sys(err, -errno, "cannot write %s", file->path);
	return 0;
}

void new_file_close(struct new_file *file)
{
	fclosep(&file->stream);
	file->stream = NULL;
	if (*file->temporary)
		unlink(file->temporary);
	*file->temporary = '\0';
}
