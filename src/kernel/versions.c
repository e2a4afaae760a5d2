#include "kernel/versions.h"

#include <bpf/libbpf.h>
#include <sys/utsname.h>

#include "base/alloc.h"
#include "base/text.h"
#include "kernel/btf.h"
#include "kernel/helper_name.h"

#define UNKNOWN_HELPER "invalid func unknown#"

/*
 * A range of types that a Linux version added. They are numbers, because our headers may be too old
 * to name them.
 */
struct addition {
	uint32_t first, last;
	const char *name, *version;
};

static const struct addition map_types[] = {
	{ .first = 29, .last = 29, .name = "task_storage maps", .version = "5.11" },
	{ .first = 30, .last = 30, .name = "bloom_filter maps", .version = "5.16" },
	{ .first = 31, .last = 31, .name = "user_ringbuf maps", .version = "6.1" },
	{ .first = 32, .last = 32, .name = "cgrp_storage maps", .version = "6.2" },
	{ .first = 33, .last = 33, .name = "arena maps", .version = "6.9" },
	{ .first = 34, .last = 34, .name = "insn_array maps", .version = "6.19" },
	{},
};

static const struct addition prog_types[] = {
	{ .first = 31, .last = 31, .name = "syscall programs", .version = "5.14" },
	{ .first = 32, .last = 32, .name = "netfilter programs", .version = "6.4" },
	{},
};

static const struct addition attach_types[] = {
	{ .first = 38, .last = 38, .name = "sk_skb verdict programs", .version = "5.13" },
	{ .first = 40,
	  .last = 40,
	  .name = "socket migration for reuseport programs",
	  .version = "5.14" },
	{ .first = 42, .last = 42, .name = "multi-kprobes", .version = "5.18" },
	{ .first = 43, .last = 43, .name = "LSM programs on cgroups", .version = "6.0" },
	{ .first = 46, .last = 47, .name = "tcx", .version = "6.6" },
	{ .first = 48, .last = 48, .name = "multi-uprobes", .version = "6.6" },
	{ .first = 49, .last = 53, .name = "cgroup hooks for Unix sockets", .version = "6.7" },
	{ .first = 54, .last = 55, .name = "netkit", .version = "6.7" },
	{ .first = 56, .last = 56, .name = "kprobe sessions", .version = "6.10" },
	{ .first = 57, .last = 57, .name = "uprobe sessions", .version = "6.13" },
	{},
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

static const struct addition *find(const struct addition *list, uint32_t type)
{
	for (; list->name; list++)
		if (type >= list->first && type <= list->last)
			return list;
	return NULL;
}

int kernel_check_map_type(uint32_t type, struct error *err)
{
	const struct addition *added = find(map_types, type);

	if (!added || libbpf_probe_bpf_map_type(type, NULL))
		return 0;
	return fail_too_old(added->name, added->version, err);
}

int kernel_check_prog_type(uint32_t type, struct error *err)
{
	const struct addition *added = find(prog_types, type);

	if (!added || libbpf_probe_bpf_prog_type(type, NULL))
		return 0;
	return fail_too_old(added->name, added->version, err);
}

/* The kernel's own enum ends with the number of attach types. Without BTF we cannot tell. */
int kernel_check_attach_type(uint32_t type, struct error *err)
{
	const struct addition *added = find(attach_types, type);
	auto_btf struct btf *btf = added ? btf__load_vmlinux_btf() : NULL;
	int id = btf ? btf__find_by_name_kind(btf, "bpf_attach_type", BTF_KIND_ENUM) : -1;

	if (id < 0 || type + 1 < btf_vlen(btf__type_by_id(btf, id)))
		return 0;
	return fail_too_old(added->name, added->version, err);
}

int kernel_check_helper(const char *log, struct error *err)
{
	const char *found = strstr(log, UNKNOWN_HELPER);
	long id = found ? strtol(found + strlen(UNKNOWN_HELPER), NULL, 10) : 0;

	/*
	 * A kernel without callback support does not count callbacks as functions, and so rejects
	 * the func_info.
	 */
	if (strstr(log, "number of funcs in func_info") && kernel_version() < LINUX(5, 13, 0))
		return fail_too_old("callbacks", "5.13", err);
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
