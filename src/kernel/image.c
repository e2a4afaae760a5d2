#include "kernel/image.h"

#include <sys/param.h>

#include "base/text.h"
#include "kernel/btf.h"
#include "kernel/symbol_table.h"

static int add_funcs(struct image *image, const struct prog *prog, const uint64_t *addresses,
		     const uint32_t *sizes, struct error *err)
{
	cleanup(funcs_done) struct funcs named = {};
	int ret = prog_funcs(prog, &named, err);
	uint32_t offset = 0;

	for (uint32_t i = 0; !ret && i < prog->info.nr_jited_ksyms; offset += sizes[i++]) {
		char *name = i < named.len ? take_ptr(named.at[i].name) :
			     i		   ? xasprintf("subprogram %u", i) :
					     xasprintf("%s", image->name);

		*vec_add(&image->funcs) = (struct image_func){
			.address = addresses[i], .size = sizes[i], .offset = offset, .name = name
		};
	}
	return ret;
}

static int add_lines(struct image *image, const struct prog *prog,
		     const struct bpf_line_info *lines, const uint64_t *addresses, uint32_t count,
		     struct error *err)
{
	auto_btf struct btf *btf = count ? btf_by_id(prog->info.btf_id) : NULL;

	if (count && !btf)
		return fail_bpf(err, -errno, "cannot read the BTF of %s", image->name);
	for (uint32_t i = 0; i < count; i++)
		*vec_add(&image->lines) = (struct image_line){
			.address = addresses[i],
			.insn = lines[i].insn_off,
			.last_insn = (i + 1 < count ? lines[i + 1].insn_off : image->n_insns) - 1,
			.number = BPF_LINE_INFO_LINE_NUM(lines[i].line_col),
			.column = BPF_LINE_INFO_LINE_COL(lines[i].line_col),
			.file = text_trimmed(btf__name_by_offset(btf, lines[i].file_name_off) ?:
												""),
			.source = text_trimmed(btf__name_by_offset(btf, lines[i].line_off) ?: ""),
		};
	return 0;
}

static void find_callers(struct image *image)
{
	auto_free unsigned int *calls = xcalloc(image->funcs.len, sizeof(*calls));

	vec_each(caller, &image->funcs) {
		for (uint64_t after = caller->address;
		     image->funcs.len > 1 && after <= caller->address + caller->size; after++) {
			uint64_t target = image_callee(image, caller, after);

			for (size_t i = 1; target && i < image->funcs.len; i++)
				if (image->funcs.at[i].address == target)
					image->funcs.at[i].returns_to = calls[i]++ ? 0 : after;
		}
	}
}

int image_read(struct image *image, const struct prog *prog, struct error *err)
{
	uint32_t n_funcs = prog->info.nr_jited_ksyms, n_lines = prog->info.nr_jited_line_info;
	auto_free uint64_t *func_addresses = xcalloc(n_funcs, sizeof(uint64_t));
	auto_free uint64_t *line_addresses = xcalloc(n_lines, sizeof(uint64_t));
	auto_free struct bpf_line_info *lines = xcalloc(n_lines, sizeof(*lines));
	auto_free uint32_t *sizes = xcalloc(n_funcs, sizeof(uint32_t));
	struct bpf_prog_info info = {
		.nr_jited_ksyms = n_funcs,
		.jited_ksyms = (uintptr_t)func_addresses,
		.nr_jited_func_lens = n_funcs,
		.jited_func_lens = (uintptr_t)sizes,
		.nr_line_info = n_lines,
		.line_info = (uintptr_t)lines,
		.line_info_rec_size = sizeof(*lines),
		.nr_jited_line_info = n_lines,
		.jited_line_info = (uintptr_t)line_addresses,
		.jited_line_info_rec_size = sizeof(uint64_t),
		.jited_prog_len = prog->info.jited_prog_len,
		.jited_prog_insns =
			(uintptr_t)vec_add_many(&image->code, prog->info.jited_prog_len),
	};
	uint32_t size = sizeof(info);
	int ret;

	image->prog_id = prog->info.id;
	image->prog_type = prog->info.type;
	image->name =
		*prog->name ? xasprintf("%s", prog->name) : xasprintf("program %u", prog->info.id);
	image->n_insns = prog->info.xlated_prog_len / sizeof(struct bpf_insn);
	if (!prog->info.jited_prog_len || prog->info.ifindex)
		return 0;
	ret = bpf_obj_get_info_by_fd(prog->fd, &info, &size);
	if (ret)
		return fail_bpf(err, ret, "cannot read the code of %s", image->name);
	if (!info.jited_ksyms || !n_funcs || !func_addresses[0])
		return fail_hidden_addresses(err);
	ret = add_funcs(image, prog, func_addresses, sizes, err);
	find_callers(image);
	return ret ?: add_lines(image, prog, lines, line_addresses, n_lines, err);
}

void image_done(struct image *image)
{
	vec_each(func, &image->funcs)
		free(func->name);
	vec_each(line, &image->lines) {
		free(line->file);
		free(line->source);
	}
	vec_done(&image->funcs);
	vec_done(&image->lines);
	vec_done(&image->code);
	free(take_ptr(image->name));
}

const struct image_line *image_line_at(const struct image *image, const struct image_func *func,
				       uint64_t address)
{
	const struct image_line *best = NULL;

	vec_each(line, &image->lines)
		if (line->address >= func->address && line->address <= address &&
		    (!best || line->address >= best->address))
			best = line;
	return best;
}

uint32_t image_estimate_insn(const struct image *image, const struct image_func *func,
			     uint64_t address)
{
	return (func->offset + address - func->address) * image->n_insns / MAX(image->code.len, 1);
}

uint64_t image_callee(const struct image *image, const struct image_func *func,
		      uint64_t return_address)
{
	size_t end = func->offset + return_address - func->address;
	int32_t last;

	if (return_address < func->address + 5 || end > image->code.len)
		return 0;
	memcpy(&last, image->code.at + end - sizeof(last), sizeof(last));
#if defined(__x86_64__)
	if (image->code.at[end - 5] == 0xe8) /* call, with a distance from its end */
		return return_address + last;
#elif defined(__aarch64__)
	if ((uint32_t)last >> 26 == 0x25) /* bl, with a distance in words from its start */
		return return_address - 4 + (int64_t)((int32_t)((uint32_t)last << 6) >> 6) * 4;
#endif
	return 0;
}
