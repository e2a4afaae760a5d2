#include "record/bpf_file.h"

#include <fcntl.h>

#include "base/input.h"
#include "base/log.h"
#include "base/text.h"
#include "base/tool.h"
#include "kernel/elf.h"
#include "object/callees.h"
#include "object/setup.h"
#include "record/old_style.h"
#include "record/settings.h"

/* A name such as /dev/fd/63 does not tell whether the file is source, so its contents do. */
static int open_or_compile(struct source_file *source, struct error *err)
{
	const char *path = source->path;
	int fd = input_keep(path, err);

	if (fd)
		return fd;
	if (ends_with(path, ".c") || (!ends_with(path, ".o") && elf_machine(input_path(path)) < 0))
		return compile_programs(source, err);
	fd = open(input_path(path), O_RDONLY | O_CLOEXEC);
	return fd < 0 ? fail_sys(err, -errno, "cannot open %s", path) : fd;
}

static int open_object(struct bpf_file *file, const struct file_options *options, struct error *err)
{
	struct source_file source = { .path = file->spec.path, .flags = &options->clang_flags };
	auto_close int fd = open_or_compile(&source, err);
	auto_free char *compiled = memory_file_path(fd);
	cleanup(strings_done) struct strings names = {};
	int ret = fd < 0 ? fd : old_style_in_object(compiled, source.path, err);

	if (!ret)
		ret = object_file_open_as(
			&file->object, compiled, source.path,
			&(struct open_opts){ .relaxed_maps = options->relaxed_maps }, err);
	if (ret || !source.has_hooks)
		return ret;
	hook_host_init(&file->hooks.host, &file->object, options->no_mount);
	hook_host_names(&file->hooks.host, &names);
	file->library = compile_hooks(&source, &names, err);
	return file->library < 0 ? file->library : 0;
}

/* Variables are set before loading, which freezes the constants. */
static int load_object(struct bpf_file *file, struct error *err)
{
	struct object_setup setup = {
		.if_untyped =
			"name a section that libbpf knows, such as SEC(\"tracepoint/syscalls/sys_enter_close\")",
	};
	int ret;

	vec_each(term, &file->spec.terms)
		if (term->kind == TERM_VARIABLE)
			*vec_add(&setup.variables) = (struct variable_setting){
				.name = term->name, .word = term->word, .as_typed = term->text
			};
	ret = object_set_up(&file->object, &setup, err);
	ret = ret ?: object_load(&file->object, &setup, &file->pinning, err);
	vec_done(&setup.variables);
	return ret;
}

int bpf_file_load(struct bpf_file *file, const struct file_options *options,
		  const struct pmus *pmus, struct error *err)
{
	int ret = open_object(file, options, err);

	file->pinning.no_mount = options->no_mount;
	ret = ret ?: load_object(file, err);
	vec_each(term, &file->spec.terms)
		if (!ret && term->kind != TERM_VARIABLE &&
		    (ret = map_term_apply(&file->object, term, pmus, err)))
			return within(err, ret, "'%s'", term->text);
	return ret;
}

static bool calls_printk(const struct bpf_program *program)
{
	const struct bpf_insn *insns = bpf_program__insns(program);

	for (size_t i = 0; i < bpf_program__insn_cnt(program); i++)
		if (insn_calls_helper(&insns[i], BPF_FUNC_trace_printk) ||
		    insn_calls_helper(&insns[i], BPF_FUNC_trace_vprintk))
			return true;
	return false;
}

static bool sends_records(const struct bpf_file *file, const struct bpf_map *map)
{
	vec_each(term, &file->spec.terms)
		if (term->kind == TERM_MAP_EVENT && streq(term->name, bpf_map__name(map)))
			return false;
	return bpf_map__type(map) == BPF_MAP_TYPE_PERF_EVENT_ARRAY ||
	       bpf_map__type(map) == BPF_MAP_TYPE_RINGBUF;
}

int bpf_file_listen(const struct bpf_file *file, struct feeds *feeds, struct error *err)
{
	struct bpf_program *program;
	struct bpf_map *map;
	int ret = 0;

	bpf_object__for_each_program(program, file->object.object)
		if (!ret && calls_printk(program))
			ret = feeds_add_printk(feeds, err);
	bpf_object__for_each_map(map, file->object.object)
		if (!ret && sends_records(file, map))
			ret = feeds_add(feeds, FEED_USER, bpf_map__fd(map), bpf_map__name(map),
					err);
	return ret;
}

const char *bpf_file_perf_event_prog(const struct bpf_file *file)
{
	struct bpf_program *program;

	bpf_object__for_each_program(program, file->object.object)
		if (bpf_program__type(program) == BPF_PROG_TYPE_PERF_EVENT &&
		    bpf_program__autoload(program))
			return bpf_program__name(program);
	return NULL;
}

/*
 * Attaches PROGRAM to a separate copy of the event. A perf event accepts only one program, and the
 * recording's event may already have the sample filter.
 */
static int attach_to_copy(struct bpf_file *file, const struct bpf_program *program,
			  const struct sampled_event *sampled, const struct pmus *pmus,
			  struct error *err)
{
	struct cpus online;
	int n_cpus = cpus_online(&online, err);

	for (int cpu = 0; cpu < n_cpus; cpu++) {
		struct perf_event_attr attr;
		auto_close int fd = -1;
		struct bpf_link *link;

		if (!cpus_contain(&online, cpu) ||
		    !sample_source_attr(&sampled->source, pmus, cpu, &attr))
			continue;
		fd = event_open_sampling(&sampled->source.event, &attr, -1, cpu);
		if (fd < 0)
			return fail_to_sample(&sampled->source, pmus, cpu, fd, err);
		link = bpf_program__attach_perf_event(program, fd);
		if (!link)
			return fail_bpf(err, -errno, "cannot attach %s to %s",
					bpf_program__name(program), sampled->source.name);
		take_fd(&fd);
		*vec_add(&file->links) = link;
	}
	return n_cpus < 0 ? n_cpus : 0;
}

int bpf_file_attach(struct bpf_file *file, const struct sampled_event *events, size_t count,
		    const struct pmus *pmus, struct error *err)
{
	struct bpf_program *program;
	int ret = 0;

	bpf_object__for_each_program(program, file->object.object) {
		bool takes_event = bpf_program__type(program) == BPF_PROG_TYPE_PERF_EVENT;
		struct bpf_link *link;

		if (ret || !bpf_program__autoload(program))
			continue;
		for (size_t i = 0; takes_event && !ret && i < count; i++)
			if (!event_is_tracepoint(&events[i].source.event))
				ret = attach_to_copy(file, program, &events[i], pmus, err);
		if (takes_event)
			continue;
		ret = program_attach(program, &link, err);
		if (link)
			*vec_add(&file->links) = link;
		else if (!ret)
			log_warning(
				"the section of %s names nothing to attach to, so it is only loaded",
				bpf_program__name(program));
	}
	return ret;
}

void bpf_file_detach(struct bpf_file *file)
{
	vec_each(link, &file->links)
		bpf_link__destroy(*link);
	vec_done(&file->links);
}

void bpf_file_close(struct bpf_file *file)
{
	bpf_file_detach(file);
	hooks_close(&file->hooks);
	closep(&file->library);
	pinning_end(&file->pinning);
	object_file_close(&file->object);
	file_spec_done(&file->spec);
}
