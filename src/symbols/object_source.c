#include "symbols/object_source.h"

#include <fcntl.h>
#include <sys/param.h>

#include "base/input.h"
#include "base/search.h"
#include "kernel/elf.h"

/* A record of the ELF section .BTF.ext. Its position is in bytes, within a section of code. */
struct section_record {
	uint64_t position; /* above the low 32 bits is the section, as the offset of its name */
	union {
		struct bpf_func_info func;
		struct bpf_line_info line;
	};
};

struct ext_header {
	uint16_t magic;
	uint8_t version, flags;
	uint32_t size, funcs_offset, funcs_size, lines_offset, lines_size;
};

static uint32_t word_at(const char *bytes)
{
	uint32_t word;

	memcpy(&word, bytes, sizeof(word));
	return word;
}

/* A table has the size of its records, and for each section its name, a count and the records. */
static void read_table(struct section_records *records, const Elf_Data *data, uint64_t start,
		       uint32_t length)
{
	const char *bytes = data->d_buf;
	uint64_t end = MIN(start + length, data->d_size), at = start + sizeof(uint32_t);
	uint32_t size = at <= end ? word_at(bytes + start) : 0;

	while (size >= sizeof(struct bpf_func_info) && at + 2 * sizeof(uint32_t) <= end) {
		uint64_t section = word_at(bytes + at);
		uint32_t count = word_at(bytes + at + sizeof(uint32_t));

		for (at += 2 * sizeof(uint32_t); count-- && at + size <= end; at += size) {
			struct section_record *record = vec_add(records);

			memcpy(&record->line, bytes + at, MIN(size, sizeof(record->line)));
			record->position = section << 32 | record->line.insn_off;
		}
	}
	vec_sort(records, by_first_u64);
}

static void read_records(struct object_source *source)
{
	auto_close int fd = open(input_path(source->path), O_RDONLY | O_CLOEXEC);
	cleanup(elf_endp) Elf *elf = elf_read(fd);
	const Elf_Data *data = elf ? elf_section_data(elf, ".BTF.ext") : NULL;
	struct ext_header header;

	if (!data || !data->d_buf || data->d_size < sizeof(header))
		return;
	memcpy(&header, data->d_buf, sizeof(header));
	read_table(&source->funcs, data, (uint64_t)header.size + header.funcs_offset,
		   header.funcs_size);
	read_table(&source->lines, data, (uint64_t)header.size + header.lines_offset,
		   header.lines_size);
}

int object_source_open(struct object_source *source, const char *path, struct error *err)
{
	int ret = input_keep(path, err);

	source->path = path;
	if (ret)
		return ret;
	if (elf_machine(input_path(path)) != EM_BPF)
		return hint(err, fail(err, -ENOEXEC, "%s is not a BPF object", path),
			    "give the file that 'clang -g -target bpf' wrote");
	ret = inlines_read(&source->inlines, path, err);
	if (ret)
		return ret;
	source->btf = btf__parse_elf(input_path(path), NULL);
	read_records(source);
	if (!source->btf || !source->lines.len)
		return hint(err, fail(err, -ENODATA, "%s has no BTF with source lines", path),
			    "compile it with clang -g");
	return 0;
}

static const struct section_record *find_func(const struct object_source *source, const char *name)
{
	vec_each(record, &source->funcs)
		if (btf__type_by_id(source->btf, record->func.type_id) &&
		    streq_or_null(btf_name_of(source->btf, record->func.type_id), name))
			return record;
	return NULL;
}

bool object_source_has_func(const struct object_source *source, const char *name)
{
	return find_func(source, name);
}

static bool is_same_line(const struct object_source *source, const struct bpf_line_info *record,
			 const struct image_line *line)
{
	auto_free char *text = NULL;

	if (BPF_LINE_INFO_LINE_NUM(record->line_col) != line->number ||
	    BPF_LINE_INFO_LINE_COL(record->line_col) != line->column)
		return false;
	text = text_trimmed(btf__name_by_offset(source->btf, record->line_off) ?: "");
	return !line->number || streq(text, line->source);
}

static int match_func(const struct object_source *source, const struct image *image,
		      const struct image_func *func, const struct inlined_call **inlined,
		      struct error *err)
{
	const struct section_record *start = find_func(source, func->name);
	const struct func_inlines *inlines = inlines_of_func(&source->inlines, func->name);
	size_t next, end;

	if (!start)
		return fail(err, -ESTALE, "it has no function %s", func->name);
	next = start->position ? vec_count_up_to(&source->lines, start->position - 1) : 0;
	end = vec_count_up_to(&source->lines, start + 1 < source->funcs.at + source->funcs.len ?
						      start[1].position - 1 :
						      UINT64_MAX);
	vec_each(line, &image->lines) {
		if (line->address - func->address >= func->size)
			continue;
		while (next < end && !is_same_line(source, &source->lines.at[next].line, line))
			next++;
		if (next >= end)
			return fail(err, -ESTALE, "its %s differs at %s:%u", func->name,
				    basename(line->file), line->number);
		inlined[line - image->lines.at] =
			inlined_at(inlines, (source->lines.at[next++].position - start->position) /
						    sizeof(struct bpf_insn));
	}
	return 0;
}

int object_source_match(const struct object_source *source, const struct image *image,
			const struct inlined_call **inlined, struct error *err)
{
	int ret = 0;

	if (!image->lines.len)
		return fail(
			err, -ENODATA,
			"%s (id %u) was loaded without source lines, so it cannot be checked against %s",
			image->name, image->prog_id, source->path);
	vec_each(func, &image->funcs)
		ret = ret ?: match_func(source, image, func, inlined, err);
	return ret ? within(err, ret, "%s is not the object of %s (id %u)", source->path,
			    image->name, image->prog_id) :
		     0;
}

void object_source_close(struct object_source *source)
{
	inlines_done(&source->inlines);
	btf__free(take_ptr(source->btf));
	vec_done(&source->funcs);
	vec_done(&source->lines);
}
