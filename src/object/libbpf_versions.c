#include "object/libbpf_versions.h"

#include <bpf/libbpf.h>
#include <errno.h>
#include <fnmatch.h>

#include "kernel/elf.h"

struct addition {
	const char *pattern;
	unsigned int minor; /* of the first libbpf 1.x that knows it */
};

static const struct addition prog_sections[] = {
	{ .pattern = "struct_ops.s*", .minor = 2 },
	{ .pattern = "tcx/@(ingress|egress)", .minor = 3 },
	{ .pattern = "tc/@(ingress|egress)", .minor = 3 },
	{ .pattern = "netkit/@(primary|peer)", .minor = 3 },
	{ .pattern = "netfilter", .minor = 3 },
	{ .pattern = "u?(ret)probe.multi*", .minor = 3 },
	{ .pattern = "cgroup/*_unix", .minor = 3 },
	{ .pattern = "kprobe.session*", .minor = 5 },
	{ .pattern = "uprobe.session*", .minor = 6 },
	{ .pattern = "f@(entry|exit|session).multi*", .minor = 8 },
	{ .pattern = "fsession*", .minor = 7 },
	{},
};

static const struct addition data_sections[] = {
	{ .pattern = ".struct_ops.link", .minor = 2 },
	{ .pattern = "[?].struct_ops*", .minor = 4 },
	{ .pattern = ".addr_space.1", .minor = 4 },
	{ .pattern = ".jumptables", .minor = 7 },
	{},
};

static int check(const struct addition *added, const char *section, struct error *err)
{
	while (added->pattern && fnmatch(added->pattern, section, FNM_EXTMATCH))
		added++;
	if (libbpf_major_version() > 1 || added->minor <= libbpf_minor_version())
		return 0;
	return hint(err,
		    fail(err, -EOPNOTSUPP,
			 "the section '%s' needs libbpf 1.%u, and this bpfgauge has libbpf 1.%u",
			 section, added->minor, libbpf_minor_version()),
		    "build bpfgauge with a newer libbpf, or use the object's own loader");
}

int libbpf_check_prog_section(const char *section, struct error *err)
{
	return check(prog_sections, section, err);
}

static int check_data_section(const char *section, void *err)
{
	return check(data_sections, section, err);
}

int libbpf_check_data_sections(const char *path, struct error *err)
{
	return elf_each_section(path, check_data_section, err);
}
