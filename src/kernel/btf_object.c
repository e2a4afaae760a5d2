#include "kernel/btf_object.h"

#include <bpf/bpf.h>

#include "base/input.h"
#include "base/text.h"
#include "kernel/libbpf_log.h"

#define KERNEL_BTF_DIR "/sys/kernel/btf/"

int btf_read_details(int fd, struct btf_details *details)
{
	uint32_t size = sizeof(details->info);

	*details = (struct btf_details){ .info = { .name = (uintptr_t)details->name,
						   .name_len = sizeof(details->name) } };
	return bpf_obj_get_info_by_fd(fd, &details->info, &size);
}

static int identify(int fd, bool full_name, struct identity *identity)
{
	struct btf_details details;
	int ret = btf_read_details(fd, &details);

	*identity = (struct identity){ .id = details.info.id };
	return ret;
}

const struct object_kind btf_object_kind = {
	.noun = "BTF object",
	.word = "btf",
	.ways = 1 << BY_ID,
	.next_id = bpf_btf_get_next_id,
	.open_id = bpf_btf_get_fd_by_id,
	.identify = identify,
};

int split_btf_open_id(struct split_btf *split, uint32_t id, struct error *err)
{
	auto_close int fd =
		object_open(&btf_object_kind, &(struct selector){ .by = BY_ID }, id, err);
	struct btf_details details;

	if (fd < 0)
		return fd;
	if (!split->base && !btf_read_details(fd, &details) && details.info.kernel_btf &&
	    !streq(details.name, "vmlinux"))
		split->base = btf__load_vmlinux_btf();
	split->btf = btf__load_from_kernel_by_id_split(id, split->base);
	return split->btf ? 0 : fail_bpf(err, -errno, "cannot read BTF object %u", id);
}

int split_btf_open_file(struct split_btf *split, const char *path, struct error *err)
{
	int ret = input_keep(path, err);

	if (ret)
		return ret;
	if (!split->base && starts_with(path, KERNEL_BTF_DIR) &&
	    !streq(path, KERNEL_BTF_DIR "vmlinux"))
		split->base = btf__load_vmlinux_btf();
	libbpf_log_clear();
	split->btf = btf__parse_split(input_path(path), split->base);
	if (split->btf) {
		ret = btf_check(split->btf, false, err);
		return ret ? hint(err, within(err, ret, "the BTF of %s is damaged", path),
				  "if this is a module's BTF, give the kernel's BTF with -B") :
			     0;
	}
	ret = fail(err, -ENOEXEC, "%s is neither BTF nor an ELF file with BTF", path);
	error_keep_tail(err, libbpf_log_warnings());
	return hint(
		err, ret,
		"compile with clang -g to get BTF; for a module, give the kernel's BTF with -B");
}

void split_btf_close(struct split_btf *split)
{
	btf__free(take_ptr(split->btf));
	btf__free(take_ptr(split->base));
}
