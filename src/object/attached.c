#include "object/attached.h"

#include <fcntl.h>

#include "base/clock.h"
#include "kernel/prog.h"

#define REMOVAL_TIME (30 * SECOND)
#define POLL_PERIOD (2 * MILLISECOND)

enum hook_kind {
	NO_HOOK,
	SECTION_HOOK, /* libbpf attaches it, if the section is complete */
	CGROUP_HOOK,
};

static enum hook_kind hook_of(const struct attached_object *object,
			      const struct bpf_program *program)
{
	enum bpf_attach_type attach_type = bpf_program__expected_attach_type(program);

	if (!bpf_program__autoload(program) || (object->only && object->only != program))
		return NO_HOOK;
	switch (bpf_program__type(program)) {
	case BPF_PROG_TYPE_KPROBE:
	case BPF_PROG_TYPE_TRACEPOINT:
	case BPF_PROG_TYPE_RAW_TRACEPOINT:
	case BPF_PROG_TYPE_RAW_TRACEPOINT_WRITABLE:
		return SECTION_HOOK;
	case BPF_PROG_TYPE_TRACING:
		return attach_type == BPF_TRACE_ITER ? NO_HOOK : SECTION_HOOK;
	case BPF_PROG_TYPE_LSM:
		return attach_type == BPF_LSM_CGROUP ? CGROUP_HOOK : SECTION_HOOK;
	case BPF_PROG_TYPE_CGROUP_SKB:
		/* This section does not say whether it means ingress or egress. */
		return !object->type_given &&
				       streq(bpf_program__section_name(program), "cgroup/skb") ?
			       NO_HOOK :
			       CGROUP_HOOK;
	case BPF_PROG_TYPE_CGROUP_SOCK:
	case BPF_PROG_TYPE_CGROUP_SOCK_ADDR:
	case BPF_PROG_TYPE_CGROUP_DEVICE:
	case BPF_PROG_TYPE_CGROUP_SYSCTL:
	case BPF_PROG_TYPE_CGROUP_SOCKOPT:
	case BPF_PROG_TYPE_SOCK_OPS:
		return CGROUP_HOOK;
	default:
		return NO_HOOK;
	}
}

int attached_load(struct attached_object *object, const char *path, const char *name,
		  const struct object_setup *setup, struct error *err)
{
	struct object_file *file = &object->file;
	int ret = object_file_open(file, path, NULL, err);

	object->type_given = setup->type.given;
	ret = ret ?: object_set_up(file, setup, err);
	if (!ret && name)
		ret = object_choose_program(file, name, &object->only, err);
	return ret ?: object_load(file, setup, NULL, err);
}

bool attached_needs_cgroup(const struct attached_object *object)
{
	struct bpf_program *program;

	bpf_object__for_each_program(program, object->file.object)
		if (hook_of(object, program) == CGROUP_HOOK)
			return true;
	return false;
}

/* As in "fentry.s/NAME". A sleepable program is entered in another way, at another cost. */
static bool is_sleepable(const char *section)
{
	auto_free char *kind = must(strndup(section, strcspn(section, "/")));

	return ends_with(kind, ".s");
}

/* Returns the descriptor of an empty program that can be attached wherever PROGRAM can. */
static int load_empty(const struct bpf_program *program, int32_t retval)
{
	const struct bpf_insn insns[] = { { .code = BPF_ALU64 | BPF_MOV | BPF_K, .imm = retval },
					  { .code = BPF_JMP | BPF_EXIT } };
	const char *section = bpf_program__section_name(program);
	enum bpf_prog_type type = bpf_program__type(program);
	LIBBPF_OPTS(bpf_prog_load_opts, opts,
		    .expected_attach_type = bpf_program__expected_attach_type(program),
		    .prog_flags = is_sleepable(section) ? BPF_F_SLEEPABLE : 0);
	struct bpf_prog_info info;
	auto_close int btf = -1;
	int ret = prog_read_info(bpf_program__fd(program), &info);

	if (ret)
		return ret;
	if (info.attach_btf_id) {
		btf = bpf_btf_get_fd_by_id(info.attach_btf_obj_id);
		if (btf < 0)
			return btf;
		opts.attach_btf_id = info.attach_btf_id;
		opts.attach_btf_obj_fd = btf;
	} else if ((type == BPF_PROG_TYPE_TRACING || type == BPF_PROG_TYPE_LSM) &&
		   strchr(section, '/')) {
		/* Before Linux 6.0, the kernel does not report a program's target. */
		ret = libbpf_find_vmlinux_btf_id(strchr(section, '/') + 1,
						 opts.expected_attach_type);
		if (ret < 0)
			return ret;
		opts.attach_btf_id = ret;
	}
	return bpf_prog_load(type, OWN_PREFIX "empty", "GPL", insns, ARRAY_SIZE(insns), &opts);
}

/*
 * The empty program takes over the real one's descriptor, so libbpf attaches it in exactly the same
 * way. A cgroup program allows with 1. For the others, an LSM program too, 0 changes nothing.
 */
int attached_make_empty(struct attached_object *object, struct error *err)
{
	struct bpf_program *program;

	bpf_object__for_each_program(program, object->file.object) {
		enum hook_kind hook = hook_of(object, program);
		auto_close int fd = hook ? load_empty(program, hook == CGROUP_HOOK) : -1;

		if (hook && (fd < 0 || dup3(fd, bpf_program__fd(program), O_CLOEXEC) < 0))
			return fail_bpf(err, fd < 0 ? fd : -errno,
					"cannot load an empty program for %s",
					bpf_program__section_name(program));
	}
	return 0;
}

static int attach_one(struct attached_object *object, struct bpf_program *program, int cgroup,
		      struct error *err)
{
	enum hook_kind hook = hook_of(object, program);
	struct bpf_link *link = NULL;
	struct bpf_prog_info info;
	int ret = hook == SECTION_HOOK ? program_attach(program, &link, err) : 0;

	if (hook == CGROUP_HOOK && !(link = bpf_program__attach_cgroup(program, cgroup)))
		return fail_bpf(err, -errno, "cannot attach %s to a cgroup",
				bpf_program__name(program));
	if (!link) {
		if (!object->only || object->only == program)
			TEXT_LIST(object->left_out, bpf_program__name(program));
		return ret;
	}
	ret = prog_read_info(bpf_program__fd(program), &info);
	*vec_add(&object->programs) =
		(struct attached_program){ .program = program, .link = link, .id = info.id };
	return ret ? fail_bpf(err, ret, "cannot read %s", bpf_program__name(program)) : 0;
}

int attached_attach(struct attached_object *object, int cgroup, struct error *err)
{
	struct bpf_program *program;
	int ret = 0;

	bpf_object__for_each_program(program, object->file.object)
		ret = ret ?: attach_one(object, program, cgroup, err);
	if (ret || object->programs.len)
		return ret;
	return hint(
		err,
		fail(err, -ENOENT, "%s has nothing to attach: %s%s", object->file.path,
		     *object->left_out ? "no hook is named by the section of " :
					 "it holds no program",
		     object->left_out),
		"a command needs a section such as SEC(\"tracepoint/syscalls/sys_enter_openat\") or SEC(\"cgroup_skb/egress\"); run XDP and tc programs with 'pcap FILE' instead");
}

/* Opening the program would keep it loaded, so this only looks for its id. */
static bool is_loaded(uint32_t id)
{
	uint32_t next;

	return !prog_kind.next_id(id - 1, &next) && next == id;
}

/* The kernel finishes detaching in the background. It frees a program once no hook can reach it. */
int attached_remove(struct attached_object *object, const struct waiter *waiter, struct error *err)
{
	auto_vec struct ids ids = {};
	uint64_t deadline;

	vec_each(each, &object->programs)
		*vec_add(&ids) = each->id;
	attached_close(object);
	deadline = now_ns() + REMOVAL_TIME;
	vec_each(id, &ids)
		while (is_loaded(*id) && waiter->wait(waiter->context, now_ns() + POLL_PERIOD))
			if (now_ns() > deadline)
				return hint(
					err,
					fail(err, -EBUSY,
					     "program %u is still loaded %d s after it was detached, so it may still be running",
					     *id, (int)(REMOVAL_TIME / SECOND)),
					"'prog show id %u' says who holds it", *id);
	return 0;
}

void attached_close(struct attached_object *object)
{
	vec_each(each, &object->programs)
		bpf_link__destroy(each->link);
	vec_done(&object->programs);
	object_file_close(&object->file);
}
