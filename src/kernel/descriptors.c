#include "kernel/descriptors.h"

#include <errno.h>

#include "base/cleanup.h"
#include "base/text.h"

#define PATH_SIZE 32

static const char *path_in(char path[PATH_SIZE], int directory, const char *own_directory, int fd)
{
	snprintf(path, PATH_SIZE, "%s%d", directory == OWN_DIRECTORY ? own_directory : "", fd);
	return path;
}

/* "anon_inode:bpf-prog", "anon_inode:bpf_link" or "anon_inode:btf" */
bool descriptor_word(int directory, int fd, char word[16])
{
	char path[PATH_SIZE], target[64] = "";
	const char *name = target + strlen("anon_inode:");

	if (readlinkat(directory, path_in(path, directory, "/proc/self/fd/", fd), target,
		       sizeof(target) - 1) <= 0 ||
	    !starts_with(target, "anon_inode:b"))
		return false;
	*stpncpy(word, starts_with(name, "bpf") ? name + strlen("bpf-") : name, 15) = '\0';
	return true;
}

int descriptor_details(int directory, int fd)
{
	char path[PATH_SIZE];

	return openat(directory, path_in(path, directory, "/proc/self/fdinfo/", fd),
		      O_RDONLY | O_CLOEXEC);
}

void details_read(int file, struct details *details)
{
	ssize_t size = pread(file, details->text, sizeof(details->text) - 1, 0);

	details->text[size > 0 ? size : 0] = '\0';
}

bool details_number(const struct details *details, const char *field, uint64_t *value)
{
	size_t length = strlen(field);

	for (const char *at = details->text; (at = strstr(at, field)); at += length) {
		if (at > details->text && at[-1] == '\n' && at[length] == ':') {
			*value = strtoull(at + length + 1, NULL, 0);
			return true;
		}
	}
	return false;
}

bool descriptor_number(int fd, const char *field, uint64_t *value)
{
	auto_close int file = descriptor_details(OWN_DIRECTORY, fd);
	struct details details;

	if (file < 0)
		return false;
	errno = 0;
	details_read(file, &details);
	return details_number(&details, field, value);
}
