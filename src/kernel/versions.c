#include "kernel/versions.h"

#include <bpf/libbpf.h>
#include <sys/utsname.h>

#include "base/alloc.h"
#include "base/text.h"
#include "kernel/helper_name.h"

#define UNKNOWN_HELPER "invalid func unknown#"

/* By number, since our headers may be older than these. */
static const struct addition {
	uint32_t type;
	const char *name, *version;
} map_types[] = {
	{ 29, "task_storage maps", "5.11" }, { 30, "bloom_filter maps", "5.16" },
	{ 31, "user_ringbuf maps", "6.1" },  { 32, "cgrp_storage maps", "6.2" },
	{ 33, "arena maps", "6.9" },
}, prog_types[] = {
	{ 31, "syscall programs", "5.14" },
	{ 32, "netfilter programs", "6.4" },
};

/* The first helper that each version added. None has been added since 6.2. */
static const struct {
	long first;
	const char *version;
} helpers[] = {
	{ 156, "5.11" }, { 163, "5.12" }, { 164, "5.13" }, { 166, "5.14" },
	{ 169, "5.15" }, { 176, "5.16" }, { 180, "5.17" }, { 186, "5.18" },
	{ 194, "5.19" }, { 204, "6.0" },  { 208, "6.1" },  { 210, "6.2" },
};

#define LAST_HELPER 211

static int fail_too_old(const char *feature, const char *version, struct error *err)
{
	return hint(err,
		    fail(err, -EOPNOTSUPP, "this kernel has no %s, which came with Linux %s",
			 feature, version),
		    "use a newer kernel; 'bpfgauge feature probe' lists what this one has");
}

int kernel_check_map_type(uint32_t type, struct error *err)
{
	for (size_t i = 0; i < ARRAY_SIZE(map_types); i++)
		if (map_types[i].type == type && libbpf_probe_bpf_map_type(type, NULL) == 0)
			return fail_too_old(map_types[i].name, map_types[i].version, err);
	return 0;
}

int kernel_check_prog_type(uint32_t type, struct error *err)
{
	for (size_t i = 0; i < ARRAY_SIZE(prog_types); i++)
		if (prog_types[i].type == type && libbpf_probe_bpf_prog_type(type, NULL) == 0)
			return fail_too_old(prog_types[i].name, prog_types[i].version, err);
	return 0;
}

int kernel_check_helper(const char *log, struct error *err)
{
	const char *found = strstr(log, UNKNOWN_HELPER);
	long id = found ? strtol(found + strlen(UNKNOWN_HELPER), NULL, 10) : 0;

	for (size_t i = ARRAY_SIZE(helpers); id <= LAST_HELPER && i--;) {
		auto_free char *name = NULL;

		if (id < helpers[i].first)
			continue;
		name = xasprintf("helper %s", helper_name((int)id) ?: "of that number");
		return fail_too_old(name, helpers[i].version, err);
	}
	return 0;
}

long kernel_version_parse(const char *release)
{
	long part[3] = {};
	char *end;

	for (size_t i = 0; i < ARRAY_SIZE(part); i++) {
		part[i] = strtol(release, &end, 10);
		if (*end != '.')
			break;
		release = end + 1;
	}
	return LINUX(part[0], part[1], part[2]);
}

long kernel_version(void)
{
	struct utsname system;

	uname(&system);
	return kernel_version_parse(system.release);
}
