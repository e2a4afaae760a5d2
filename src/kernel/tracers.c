#include "kernel/tracers.h"

#include "base/text.h"
#include "kernel/link.h"
#include "kernel/prog.h"

#define TRAMPOLINE " bpf_trampoline_"

/*
 * In a trampoline's key, this bit marks a kernel function. The upper 32 bits are then not a program
 * id.
 */
#define KERNEL_FUNCTION (UINT64_C(1) << 31)

static int link_read_id(uint32_t id, struct link *link)
{
	auto_close int fd = link_kind.open_id(id);

	return fd < 0 ? fd : link_read(fd, link);
}

/* Sets *HOST_ID if the program is an extension. */
static int find_host(uint32_t prog_id, uint32_t *host_id, struct error *err)
{
	uint32_t id = 0;

	for (;;) {
		auto_close int fd = object_next(&link_kind, &id, err);
		struct link link;
		int ret;

		if (fd < 0)
			return fd == -ENOENT ? 0 : fd;
		ret = link_read(fd, &link);
		if (ret)
			return fail_bpf(err, ret, "cannot read link %u", id);
		if (link.prog.id == prog_id && link.prog.type == BPF_PROG_TYPE_EXT)
			*host_id = link.info.tracing.target_obj_id;
	}
}

static int add_for_each_trampoline(struct tracers *tracers, uint32_t link_id, struct error *err)
{
	auto_fclose FILE *file = fopen("/proc/kallsyms", "re");
	auto_free char *line = NULL;
	size_t size;

	if (!file)
		return fail_sys(err, -errno,
				"cannot read /proc/kallsyms to look for other tracers");
	while (getline(&line, &size, file) > 0) {
		const char *name = strstr(line, TRAMPOLINE);
		uint64_t key = name ? strtoull(name + strlen(TRAMPOLINE), NULL, 10) : 0;

		if (key >> 32 && !(key & KERNEL_FUNCTION))
			*vec_add(tracers) =
				(struct tracer){ .link_id = link_id, .target_id = key >> 32 };
	}
	return 0;
}

static int add_link(struct tracers *tracers, const struct link *link, struct error *err)
{
	uint32_t target_id = link->info.tracing.target_obj_id;
	struct tracer *tracer;

	if (link->prog.type != BPF_PROG_TYPE_TRACING ||
	    (tracers->ignore && tracers->ignore(tracers->context, link->prog.id)))
		return 0;
	if (!target_id)
		return add_for_each_trampoline(tracers, link->info.id, err);
	/* For a kernel function, the target's id is that of some BTF. */
	if (link->prog.attach_btf_obj_id == target_id)
		return 0;
	tracer = vec_add(tracers);
	*tracer = (struct tracer){ .link_id = link->info.id, .target_id = target_id };
	return find_host(target_id, &tracer->host_id, err);
}

static bool link_exists(uint32_t id)
{
	uint32_t next;

	return !link_kind.next_id(id - 1, &next) && next == id;
}

static bool is_listed(const struct tracers *tracers, uint32_t link_id)
{
	vec_each(tracer, tracers)
		if (tracer->link_id == link_id)
			return true;
	return false;
}

int tracers_update(struct tracers *tracers, struct error *err)
{
	uint32_t id = tracers->last_link, pending = 0;
	size_t kept = 0;
	int ret = 0;

	vec_each(tracer, tracers)
		if (link_exists(tracer->link_id))
			tracers->at[kept++] = *tracer;
	tracers->len = kept;
	while (!ret && !(ret = link_kind.next_id(id, &id))) {
		struct link link;

		ret = is_listed(tracers, id) ? -ENOENT : link_read_id(id, &link);
		/* A link that is still being attached is examined again next time. */
		if (ret == -EAGAIN && !pending)
			pending = id;
		if (!ret && (ret = add_link(tracers, &link, err)))
			return ret;
		ret = ret == -EAGAIN || ret == -ENOENT ? 0 : ret;
	}
	tracers->last_link = pending ? pending - 1 : id;
	return ret == -ENOENT ? 0 : fail_bpf(err, ret, "cannot look for other tracers");
}
