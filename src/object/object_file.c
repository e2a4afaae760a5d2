#include "object/object_file.h"

#include <fcntl.h>

#include "base/cleanup.h"
#include "base/input.h"
#include "base/text.h"
#include "kernel/btf_object.h"
#include "kernel/elf.h"
#include "kernel/libbpf_log.h"
#include "kernel/object.h"
#include "kernel/tracefs.h"
#include "kernel/versions.h"
#include "object/libbpf_versions.h"
#include "object/verifier_run.h"

int object_file_open(struct object_file *file, const char *path, const struct open_opts *how,
		     struct error *err)
{
	return input_keep(path, err) ?: object_file_open_as(file, input_path(path), path, how, err);
}

static int is_legacy_maps(const char *section, void *unused)
{
	return streq(section, "maps") || starts_with(section, "maps/");
}

static int explain_not_opened(const char *source, const char *path, struct error *err)
{
	int cause = errno, machine = elf_machine(source), ret;

	if (cause == EMFILE || cause == ENOMEM)
		return fail_sys(err, -cause, "cannot open %s", path);
	if (machine == EM_BPF && libbpf_check_data_sections(source, err))
		return within(err, -EOPNOTSUPP, "cannot open %s", path);
	if (machine == EM_BPF && elf_each_section(source, is_legacy_maps, NULL))
		return hint(
			err,
			fail(err, -ENOEXEC,
			     "%s defines maps in the legacy section \"maps\", as aya and older code do, and libbpf no longer loads those",
			     path),
			"load it with its own loader, and then select its programs and maps by name; or define the maps with BTF, in SEC(\".maps\")");
	ret = fail(err, -ENOEXEC, "%s is not a BPF object that libbpf can open", path);
	error_keep_tail(err, libbpf_log_warnings());
	if (machine != EM_BPF)
		return hint(err, ret,
			    "it is %s; compile one with: clang -O2 -g -target bpf -c FILE.c",
			    machine < 0 ? "not an ELF file" : "for another machine than BPF");
	if (strstr(libbpf_log_warnings(), "BTF is required"))
		return hint(
			err, ret,
			"its maps need BTF: add -g to clang's flags, and strip only with llvm-strip -g");
	return hint(err, ret, "libbpf's reason is above, and --debug shows more");
}

int object_file_open_as(struct object_file *file, const char *source, const char *path,
			const struct open_opts *how, struct error *err)
{
	/* libbpf names the maps of global variables after the object. */
	auto_free char *name = must(strndup(basename(path), strcspn(basename(path), ".")));
	LIBBPF_OPTS(bpf_object_open_opts, opts, .relaxed_maps = how && how->relaxed_maps,
		    .object_name = source == path ? NULL : name);
	int ret;

	*file = (struct object_file){ .path = path };
	if (how && how->kernel_btf) {
		cleanup(split_btf_close) struct split_btf checked = {};

		ret = split_btf_open_file(&checked, how->kernel_btf, err);
		if (ret)
			return ret;
		opts.btf_custom_path = input_path(how->kernel_btf);
	}
	if (libbpf_log_debugging()) {
		opts.kernel_log_level = LOG_LAST_PATH | LOG_EVERY_VISIT | LOG_STATISTICS;
	} else {
		opts.kernel_log_buf = file->log = verifier_log_buffer(&opts.kernel_log_size);
	}
	libbpf_log_clear();
	file->object = bpf_object__open_file(source, &opts);
	if (file->object) {
		ret = bpf_object__btf(file->object) ?
			      btf_check(bpf_object__btf(file->object), true, err) :
			      0;
		return ret ? within(err, ret, "the BTF of %s is damaged", path) : 0;
	}
	return explain_not_opened(source, path, err);
}

/*
 * While loading, libbpf pins the maps that request it. Record the new pins, so that they are
 * removed if a later step fails.
 */
static int expect_pins(const struct object_file *file, struct pinning *pinning, struct error *err)
{
	struct bpf_map *map;

	bpf_object__for_each_map(map, file->object) {
		const char *path = bpf_map__pin_path(map);
		int ret = path ? pinning_check(pinning, path, err) : 0;

		if (ret)
			return ret;
		if (path && access(path, F_OK))
			*vec_add(&pinning->made) = must(strdup(path));
	}
	return 0;
}

int fail_refused_program(const char *path, const struct bpf_program *program,
			 const struct linked_code *code, int cause, const char *log,
			 struct error *err)
{
	enum bpf_prog_type type = bpf_program__type(program);
	struct rejection rejection;

	if (cause == -EPERM && !have_privilege())
		return fail_bpf(err, cause, "cannot load %s", path);
	if (cause == -EINVAL &&
	    (kernel_check_helper(log, err) || kernel_check_prog_type(type, err) ||
	     kernel_check_attach_type(bpf_program__expected_attach_type(program), err)))
		return within(err, -EOPNOTSUPP, "cannot load %s", path);
	if (rejection_parse(&rejection, log)) {
		rejection_describe(&rejection, code, path, log, err);
		return cause;
	}
	if (cause == -EPERM && (type == BPF_PROG_TYPE_TRACING || type == BPF_PROG_TYPE_EXT ||
				type == BPF_PROG_TYPE_LSM))
		return hint(
			err,
			fail(err, cause,
			     "cannot load %s: this kernel's policy refuses fentry, fexit, iterator, freplace and LSM programs",
			     path),
			"use a tracepoint or a raw tracepoint, or another machine");
	return fail_bpf(err, cause, "cannot load %s of %s", code->name, path);
}

struct loading {
	struct object_file *file;
	struct bpf_program *refused; /* by the kernel, or NULL */
	struct linked_code code;     /* of that program */
};

static void loading_done(struct loading *loading)
{
	linked_code_done(&loading->code);
}

/* libbpf also loads small programs of its own, to learn what the kernel supports. */
static int load_program(void *context, const struct load_request *request)
{
	struct loading *loading = context;
	const struct object_file *file = loading->file;
	struct bpf_program *program;
	int fd;

	bpf_object__for_each_program(program, file->object)
		if (bpf_program__insns(program) == request_pointer(request->attr.insns))
			break;
	fd = program && file->loader.load ?
		     file->loader.load(file->loader.context, file, program, request) :
		     load_request_send(request);
	if (program)
		loading->refused = fd < 0 ? program : NULL;
	if (program && fd < 0)
		linked_code_read(&loading->code, bpf_program__name(program), request,
				 bpf_object__btf(file->object));
	return fd;
}

static int explain_not_loaded(const struct loading *loading, int cause, struct error *err)
{
	const struct object_file *file = loading->file;
	struct bpf_map *map;
	int ret;

	if (!have_privilege() && cause == -EPERM)
		return fail_bpf(err, cause, "cannot load %s", file->path);
	/* libbpf takes a feature that it could not probe for missing, and then fails for that. */
	if (strstr(libbpf_log_warnings(), strerror(EMFILE)))
		return fail_sys(err, -EMFILE, "cannot load %s", file->path);
	if (libbpf_check_data_sections(input_path(file->path), err))
		return within(err, -EOPNOTSUPP, "cannot load %s", file->path);
	if (loading->refused) {
		ret = fail_refused_program(file->path, loading->refused, &loading->code, cause,
					   file->log ?: "", err);
	} else {
		bpf_object__for_each_map(map, file->object)
			if (cause == -EINVAL && kernel_check_map_type(bpf_map__type(map), err))
				return within(err, -EOPNOTSUPP, "cannot load %s", file->path);
		ret = fail_bpf(err, cause, "cannot load %s", file->path);
		error_keep_tail(err, libbpf_log_warnings());
	}
	return *err->hint ? ret : hint(err, ret, "--debug shows all that libbpf did");
}

int object_file_load(struct object_file *file, struct pinning *pinning, struct error *err)
{
	cleanup(loading_done) struct loading loading = { .file = file };
	int ret = expect_pins(file, pinning, err);

	if (ret)
		return ret;
	libbpf_log_clear();
	load_hook_set(load_program, &loading);
	ret = bpf_object__load(file->object);
	load_hook_set(NULL, NULL);
	return ret ? explain_not_loaded(&loading, ret, err) : 0;
}

struct attachment {
	const struct bpf_program *program;
	struct bpf_link *link;
};

static int attach(void *context)
{
	struct attachment *attachment = context;

	attachment->link = bpf_program__attach(attachment->program);
	return attachment->link ? 0 : -errno;
}

int program_attach(const struct bpf_program *program, struct bpf_link **link, struct error *err)
{
	const char *section = bpf_program__section_name(program);
	struct attachment attachment = { .program = program };
	int ret;

	/*
	 * Without the kprobe PMU, libbpf would create a probe in tracefs, which would be left
	 * behind if this process were killed.
	 */
	if (bpf_program__type(program) == BPF_PROG_TYPE_KPROBE && *section == 'k' &&
	    access("/sys/bus/event_source/devices/kprobe", F_OK)) {
		*link = NULL;
		return hint(
			err,
			fail(err, -ENOENT, "cannot attach %s to %s: this kernel has no kprobes",
			     bpf_program__name(program), section),
			"use a tracepoint, such as SEC(\"tracepoint/syscalls/sys_enter_close\")");
	}
	libbpf_log_clear();
	ret = with_tracefs(attach, &attachment);
	*link = attachment.link;
	if (!ret || (ret == -EOPNOTSUPP && !*libbpf_log_warnings()))
		return 0;
	if ((ret == -ENOENT && tracefs_check(err)) ||
	    kernel_check_attach_type(bpf_program__expected_attach_type(program), err))
		return within(err, ret, "cannot attach %s to %s", bpf_program__name(program),
			      section);
	ret = fail_bpf(err, ret, "cannot attach %s to %s", bpf_program__name(program), section);
	error_keep_tail(err, libbpf_log_warnings());
	return ret == -ENOENT ?
		       hint(err, ret,
			    "check the name after the slash; 'perf list tracepoint' has the tracepoints") :
		       ret;
}

int object_file_map_fd(const struct object_file *file, const char *name, struct error *err)
{
	char names[768] = "";
	struct bpf_map *map;

	bpf_object__for_each_map(map, file->object) {
		if (streq(bpf_map__name(map), name)) {
			int fd = fcntl(bpf_map__fd(map), F_DUPFD_CLOEXEC, 0);

			return fd < 0 ? fail_sys(err, -errno, "cannot open the map %s", name) : fd;
		}
		TEXT_LIST(names, bpf_map__name(map));
	}
	return hint(err, fail(err, -ENOENT, "%s has no map '%s'", file->path, name), "its maps: %s",
		    *names ? names : "none");
}

void object_file_close(struct object_file *file)
{
	bpf_object__close(take_ptr(file->object));
	free(take_ptr(file->log));
}
