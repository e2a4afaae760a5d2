#include "kernel/prog.h"

#include <endian.h>

#include "base/text.h"
#include "kernel/btf.h"

int prog_read_info(int fd, struct bpf_prog_info *info)
{
	uint32_t size = sizeof(*info);

	memset(info, 0, size);
	return bpf_obj_get_info_by_fd(fd, info, &size);
}

uint64_t prog_tag(const struct bpf_prog_info *info)
{
	uint64_t tag;

	memcpy(&tag, info->tag, sizeof(tag));
	return be64toh(tag);
}

int prog_map_ids(const struct prog *prog, struct ids *ids, struct error *err)
{
	uint32_t count = prog->info.nr_map_ids;
	struct bpf_prog_info info = {
		.nr_map_ids = count,
		.map_ids = (uintptr_t)vec_add_many(ids, count),
	};
	uint32_t size = sizeof(info);
	int ret = count ? bpf_obj_get_info_by_fd(prog->fd, &info, &size) : 0;

	if (!ret)
		return 0;
	ids->len -= count;
	return fail_bpf(err, ret, "cannot list the maps of program %u", prog->info.id);
}

int prog_funcs(const struct prog *prog, struct funcs *funcs, struct error *err)
{
	uint32_t count = prog->info.btf_id ? prog->info.nr_func_info : 0;
	auto_free struct bpf_func_info *records = xcalloc(count, sizeof(*records));
	auto_btf struct btf *btf = count ? btf_by_id(prog->info.btf_id) : NULL;
	struct bpf_prog_info info = {
		.nr_func_info = count,
		.func_info_rec_size = sizeof(*records),
		.func_info = (uintptr_t)records,
	};
	uint32_t size = sizeof(info);

	if (count && (!btf || bpf_obj_get_info_by_fd(prog->fd, &info, &size)))
		return fail_bpf(err, -errno, "cannot read the BTF of program %u", prog->info.id);
	for (uint32_t i = 0; i < count; i++)
		*vec_add(funcs) =
			(struct func){ .btf_type = records[i].type_id,
				       .first_insn = records[i].insn_off,
				       .name = must(strdup(btf_name_of(btf, records[i].type_id))) };
	return 0;
}

void funcs_done(struct funcs *funcs)
{
	vec_each(func, funcs)
		free(func->name);
	vec_done(funcs);
}

static int describe(struct prog *prog, bool full_name)
{
	cleanup(funcs_done) struct funcs funcs = {};
	int ret = prog_read_info(prog->fd, &prog->info);

	if (ret)
		return ret;
	/* If the BTF cannot be read, the kernel's truncated name is used. */
	if (full_name && strlen(prog->info.name) == BPF_OBJ_NAME_LEN - 1)
		(void)prog_funcs(prog, &funcs, &(struct error){});
	snprintf(prog->name, sizeof(prog->name), "%s",
		 funcs.len ? funcs.at[0].name : prog->info.name);
	return 0;
}

static int identify(int fd, bool full_name, struct identity *identity)
{
	struct prog prog = { .fd = fd };
	int ret = describe(&prog, full_name);

	identity->id = prog.info.id;
	identity->tag = prog_tag(&prog.info);
	memcpy(identity->name, prog.name, sizeof(identity->name));
	return ret;
}

const struct object_kind prog_kind = {
	.noun = "program",
	.word = "prog",
	.ways = 1 << BY_ID | 1 << BY_NAME | 1 << BY_PIN | 1 << BY_TAG,
	.next_id = bpf_prog_get_next_id,
	.open_id = bpf_prog_get_fd_by_id,
	.identify = identify,
};

int prog_adopt(struct prog *prog, int fd, struct error *err)
{
	int ret;

	prog->fd = fd;
	if (fd < 0)
		return fd;
	ret = describe(prog, true);
	return ret ? fail_bpf(err, ret, "cannot read the program's details") : 0;
}

int prog_open(struct prog *prog, const struct selector *selector, struct error *err)
{
	return prog_adopt(prog, object_open_one(&prog_kind, selector, err), err);
}

char *prog_name_of(uint32_t id)
{
	cleanup(prog_close) struct prog prog = PROG_INIT;
	struct error ignored;

	return prog_adopt(&prog, prog_kind.open_id(id), &ignored) ? NULL : must(strdup(prog.name));
}

void prog_close(struct prog *prog)
{
	closep(&prog->fd);
}

static bool progs_hold(const struct progs *progs, uint32_t id)
{
	vec_each(prog, progs)
		if (prog->info.id == id)
			return true;
	return false;
}

int progs_add(struct progs *progs, const struct selector *selector, struct error *err)
{
	bool everything = selector->by == BY_NOTHING;
	auto_vec struct ids ids = {};
	int ret = object_find(&prog_kind, selector, &ids, err);

	if (ret)
		return ret;
	vec_each(id, &ids) {
		cleanup(prog_close) struct prog prog = PROG_INIT;

		if (progs_hold(progs, *id))
			continue;
		ret = prog_adopt(&prog, object_open(&prog_kind, selector, *id, err), err);
		if (ret && !(everything && ret == -ENOENT))
			return ret;
		if (ret || (everything && starts_with(prog.name, OWN_PREFIX)))
			continue;
		*vec_add(progs) = prog;
		take_fd(&prog.fd);
	}
	return 0;
}

void progs_close(struct progs *progs)
{
	vec_each(prog, progs)
		prog_close(prog);
	vec_done(progs);
}

int fail_not_compiled(const struct prog *prog, struct error *err)
{
	return hint(
		err,
		fail(err, -EOPNOTSUPP,
		     "%s is interpreted or offloaded, and this needs the JIT's code", prog->name),
		"set net.core.bpf_jit_enable=1 and load it again, or use 'prog profile ... method stats'");
}
