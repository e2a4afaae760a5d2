#include "record/old_style.h"

#include <regex.h>

#include "base/input.h"
#include "base/text.h"
#include "kernel/elf.h"
#include "record/call_graph.h"

static int fail_old_maps(const char *path, struct error *err)
{
	int ret = fail(err, -ENOEXEC,
		       "%s defines maps in the old style, with SEC(\"maps\"); write:", path);

	TEXT_APPEND(err->detail,
		    "struct {\n\t__uint(type, BPF_MAP_TYPE_ARRAY);\n\t__uint(max_entries, 1);\n"
		    "\t__type(key, int);\n\t__type(value, long);\n} counter SEC(\".maps\");");
	return hint(err, ret,
		    "these macros are in <bpf/bpf_helpers.h>, which follows <linux/bpf.h>");
}

/* "name=function%return arg", perhaps after "exec=/bin/sh;". */
static int fail_old_probe(const char *section, const char *path, struct error *err)
{
	const char *last = strrchr(section, ';') ? strrchr(section, ';') + 1 : section;
	const char *target = strchr(last, '=') ? strchr(last, '=') + 1 : last;
	const char *binary = strstr(section, "exec=");
	const char *when = strstr(target, "%return") ? "ret" : "";
	int length = (int)strcspn(target, "% ");
	int ret = fail(err, -ENOEXEC, "%s has SEC(\"%s\"), in the old style", path, section);

	if (binary)
		return hint(err, ret, "write SEC(\"u%sprobe/%.*s:%.*s\")", when,
			    (int)strcspn(binary + 5, ";"), binary + 5, length, target);
	return hint(
		err, ret,
		"write SEC(\"k%sprobe/%.*s\"), or SEC(\"tracepoint/SYSTEM/EVENT\"); BPF_KPROBE() in <bpf/bpf_tracing.h> names the arguments",
		when, length, target);
}

static int check_section(const char *section, const char *path, struct error *err)
{
	if (streq(section, "maps") || starts_with(section, "maps/"))
		return fail_old_maps(path, err);
	return strchr(section, '=') ? fail_old_probe(section, path, err) : 0;
}

int old_style_in_source(const char *path, struct error *err)
{
	auto_fclose FILE *file = fopen(input_path(path), "re");
	cleanup(regfree) regex_t pattern;
	auto_free char *line = NULL;
	regmatch_t found[2];
	size_t size;
	int ret = 0;

	regcomp(&pattern, "SEC *\\( *\"([^\"]*)\"", REG_EXTENDED);
	while (!ret && file && getline(&line, &size, file) > 0) {
		if (regexec(&pattern, line, ARRAY_SIZE(found), found, 0))
			continue;
		line[found[1].rm_eo] = '\0';
		ret = check_section(line + found[1].rm_so, path, err);
	}
	return ret;
}

struct object_check {
	const char *path;
	struct error *err;
};

static int check_object_section(const char *name, void *context)
{
	const struct object_check *check = context;

	if (starts_with(name, HOOK_SECTION))
		return hint(check->err,
			    fail(check->err, -ENOEXEC, "%s has a hook that was compiled to BPF",
				 check->path),
			    "hooks are host code: give -e the .c file");
	return starts_with(name, ".rel") ? 0 : check_section(name, check->path, check->err);
}

int old_style_in_object(const char *object, const char *path, struct error *err)
{
	return elf_each_section(object, check_object_section,
				&(struct object_check){ .path = path, .err = err });
}
