#include "base/input.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/tool.h"

#define LONGEST_PIPE (1 << 30)

struct copy {
	char *name, *path;
	int fd;
};

static VEC(struct copy) copies;

static int copy_all(int from, int to, const char *name, struct error *err)
{
	char buffer[64 << 10];
	size_t total = 0, checked = 0;
	ssize_t size;

	while ((size = read(from, buffer, sizeof(buffer))) > 0) {
		if (total + size > LONGEST_PIPE)
			return hint(err,
				    fail(err, -EFBIG,
					 "%s is longer than the limit of %d MiB for a pipe", name,
					 LONGEST_PIPE >> 20),
				    "save it to a file first");
		if (total >= checked + MEMORY_WORTH_CHECKING) {
			checked = total;
			if (memory_check(MEMORY_WORTH_CHECKING, "more of the pipe", err))
				return -ENOMEM;
		}
		if (write(to, buffer, size) != size)
			return fail_sys(err, -errno, "cannot keep %s in memory", name);
		total += size;
	}
	return size ? fail_sys(err, -errno, "cannot read %s", name) : 0;
}

int input_keep(const char *path, struct error *err)
{
	auto_close int from = -1, to = -1;
	struct stat status;
	int ret;

	if (input_path(path) != path)
		return 0;
	from = streq(path, "-") ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) :
				  open(path, O_RDONLY | O_CLOEXEC);
	if (from < 0 || fstat(from, &status))
		return fail_sys(err, -errno, "cannot open %s", path);
	if (S_ISDIR(status.st_mode))
		return fail_sys(err, -EISDIR, "cannot read %s", path);
	if (!S_ISFIFO(status.st_mode) && !streq(path, "-"))
		return 0;
	to = memory_file(NULL, 0, err);
	ret = to < 0 ? to : copy_all(from, to, path, err);
	if (ret)
		return ret;
	*vec_add(&copies) =
		(struct copy){ .name = must(strdup(path)), .path = memory_file_path(to), .fd = to };
	take_fd(&to);
	return 0;
}

const char *input_path(const char *path)
{
	vec_each(copy, &copies)
		if (streq(copy->name, path))
			return copy->path;
	return path;
}

void inputs_forget(void)
{
	vec_each(copy, &copies) {
		free(copy->name);
		free(copy->path);
		close(copy->fd);
	}
	vec_done(&copies);
}
