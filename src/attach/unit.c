#include "attach/unit.h"

#include "base/alloc.h"

#define HEX "0123456789abcdef"
#define CONTAINER_ID_LENGTH 64
#define SHORT_ID_LENGTH 12

/* "kubepods-burstable-podUID.slice" has underscores in the UID, and "podUID" has dashes. */
static char *pod_in(const char *name)
{
	const char *mark = starts_with(name, "pod") ? name : strstr(name, "-pod");
	const char *uid = mark ? mark + strlen("pod") + (*mark == '-') : "";
	size_t length = strspn(uid, HEX "-_");
	char *pod;

	if (length < 32)
		return NULL;
	pod = xasprintf("pod/%.*s", (int)length, uid);
	for (char *at = pod; (at = strchr(at, '_'));)
		*at = '-';
	return pod;
}

/* The id is the whole name, or follows a prefix such as "docker-", "libpod-" or "cri-containerd-".
 */
static char *container_in(const char *name)
{
	const char *id = strrchr(name, '-') ? strrchr(name, '-') + 1 : name;

	if (starts_with(name, "lxc.payload."))
		return xasprintf("container/%s", name + strlen("lxc.payload."));
	if (strspn(id, HEX) == CONTAINER_ID_LENGTH)
		return xasprintf("container/%.*s", SHORT_ID_LENGTH, id);
	return NULL;
}

/* The outermost pod or container wins, and otherwise the innermost unit. */
char *unit_of_cgroup(const char *path)
{
	auto_free char *copy = must(strdup(path));
	const char *unit = NULL;

	for (char *rest = copy, *name; (name = strsep(&rest, "/"));) {
		char *found =
			(strstr(path, "kubepods") ? pod_in(name) : NULL) ?: container_in(name);

		if (found)
			return found;
		if (ends_with(name, ".service") || ends_with(name, ".scope"))
			unit = name;
	}
	return unit ? must(strdup(unit)) : NULL;
}

/* Under cgroup v1 there is a line for each hierarchy. The last ones are systemd's and cgroup v2's.
 */
char *unit_of_process(pid_t pid)
{
	auto_free char *path = xasprintf("/proc/%d/cgroup", pid), *line = NULL;
	auto_fclose FILE *file = fopen(path, "re");
	char *unit = NULL;
	size_t size;

	while (file && getline(&line, &size, file) > 0) {
		char *found;

		line[strcspn(line, "\n")] = '\0';
		found = unit_of_cgroup(line + strcspn(line, "/"));
		if (found) {
			free(unit);
			unit = found;
		}
	}
	return unit;
}
