#include "kernel/object_file.h"

#include "base/cleanup.h"
#include "base/text.h"
#include "kernel/libbpf_log.h"
#include "kernel/object.h"

/* The most that older kernels take. They keep a log's start, and it is the end that matters. */
#define LOG_SIZE ((1 << 30) - 1)
#define SMALL_LOG_SIZE (16 << 20)

int object_file_open(struct object_file *file, const char *path, bool relaxed_maps,
		     struct error *err)
{
	LIBBPF_OPTS(bpf_object_open_opts, opts, .relaxed_maps = relaxed_maps);
	int ret;

	*file = (struct object_file){ .path = path };
	if (access(path, R_OK))
		return fail_sys(err, -errno, "cannot open %s", path);
	if (libbpf_log_debugging()) {
		opts.kernel_log_level = 1 | 2 | 4;
	} else {
		/* Only the pages that the kernel writes to take memory. */
		file->log = calloc(1, LOG_SIZE);
		opts.kernel_log_size = file->log ? LOG_SIZE : SMALL_LOG_SIZE;
		opts.kernel_log_buf = file->log = file->log ?: xcalloc(1, SMALL_LOG_SIZE);
	}
	libbpf_log_clear();
	file->object = bpf_object__open_file(path, &opts);
	if (file->object)
		return 0;
	ret = fail(err, -ENOEXEC, "%s is not a BPF object that libbpf can open", path);
	error_keep_tail(err, libbpf_log_warnings());
	return hint(err, ret, "compile one with: clang -O2 -g -target bpf -c FILE.c");
}

static bool needs_trampoline(const struct bpf_object *object)
{
	struct bpf_program *program;

	bpf_object__for_each_program(program, object) {
		enum bpf_prog_type type = bpf_program__type(program);

		if (type == BPF_PROG_TYPE_TRACING || type == BPF_PROG_TYPE_EXT ||
		    type == BPF_PROG_TYPE_LSM)
			return true;
	}
	return false;
}

int object_file_load(struct object_file *file, struct error *err)
{
	int ret;

	libbpf_log_clear();
	ret = bpf_object__load(file->object);
	if (!ret)
		return 0;
	if (!have_privilege() && ret == -EPERM)
		return fail_bpf(err, ret, "cannot load %s", file->path);
	if (file->log && *file->log && strstr(libbpf_log_warnings(), "program load failed")) {
		ret = fail(err, ret, "the verifier rejected %s; its log ends:", file->path);
		error_keep_tail(err, file->log);
		return hint(err, ret, "mend the program; --debug shows the whole log");
	}
	if (ret == -EPERM && needs_trampoline(file->object))
		return hint(
			err,
			fail(err, ret,
			     "cannot load %s: this kernel's policy refuses fentry, fexit, freplace and LSM programs",
			     file->path),
			"use a tracepoint or a raw tracepoint, or another machine");
	ret = fail_sys(err, ret, "cannot load %s", file->path);
	error_keep_tail(err, libbpf_log_warnings());
	return hint(err, ret, "--debug shows all that libbpf did");
}

void object_file_close(struct object_file *file)
{
	bpf_object__close(take_ptr(file->object));
	free(take_ptr(file->log));
}
