#include "kernel/descriptors.h"

#include <fcntl.h>

#include "base/alloc.h"
#include "base/text.h"

static char *path_in(int folder, const char *part, int fd)
{
	return xasprintf("%s%s/%d", folder == OWN_FOLDER ? "/proc/self/" : "", part, fd);
}

/* "anon_inode:bpf-prog", "anon_inode:bpf_link" or "anon_inode:btf" */
bool descriptor_word(int folder, int fd, char word[16])
{
	auto_free char *path = path_in(folder, "fd", fd);
	char target[64] = "";
	const char *name = target + strlen("anon_inode:");

	if (readlinkat(folder, path, target, sizeof(target) - 1) <= 0 ||
	    !starts_with(target, "anon_inode:b"))
		return false;
	snprintf(word, 16, "%.15s", starts_with(name, "bpf") ? name + strlen("bpf-") : name);
	return true;
}

int descriptor_details(int folder, int fd)
{
	auto_free char *path = path_in(folder, "fdinfo", fd);

	return openat(folder, path, O_RDONLY | O_CLOEXEC);
}

void details_read(int file, struct details *details)
{
	ssize_t size = pread(file, details->text, sizeof(details->text) - 1, 0);

	details->text[size > 0 ? size : 0] = '\0';
}

bool details_number(const struct details *details, const char *field, uint64_t *value)
{
	auto_free char *label = xasprintf("\n%s:", field);
	const char *found = strstr(details->text, label);

	if (found)
		*value = strtoull(found + strlen(label), NULL, 0);
	return found;
}

bool descriptor_number(int fd, const char *field, uint64_t *value)
{
	auto_close int file = descriptor_details(OWN_FOLDER, fd);
	struct details details;

	details_read(file, &details);
	return details_number(&details, field, value);
}
