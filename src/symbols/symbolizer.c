#include "symbols/symbolizer.h"

#include "base/text.h"
#include "perf/records.h"
#include "symbols/elf_symbols.h"
#include "symbols/existing.h"

struct mapping {
	uint64_t start, length, offset;
	uint32_t file;
};

/* A process's mappings are with its first thread. */
struct thread {
	char name[16];
	VEC(struct mapping) mappings;
};

struct mapped_file {
	char *path;
	uint64_t inode;
	bool read;
	struct symbols symbols;
};

int symbolizer_open(struct symbolizer *symbolizer, bool with_programs, struct error *err)
{
	symbolizer->thread_ids.key_size = sizeof(uint32_t);
	return code_map_open(&symbolizer->code, with_programs, err);
}

/* Finds or adds a thread. Adding one invalidates pointers to the others. */
static struct thread *thread_of(struct symbolizer *symbolizer, uint32_t tid)
{
	size_t number = keyset_add(&symbolizer->thread_ids, &tid);

	return number < symbolizer->threads.len ? &symbolizer->threads.at[number] :
						  vec_add(&symbolizer->threads);
}

static void follow_fork(struct symbolizer *symbolizer, const struct fork_record *fork)
{
	struct thread parent = *thread_of(symbolizer, fork->parent_pid), *child;

	memcpy(parent.name, thread_of(symbolizer, fork->parent_tid)->name, sizeof(parent.name));
	child = thread_of(symbolizer, fork->tid);
	memcpy(child->name, parent.name, sizeof(child->name));
	if (fork->pid == fork->parent_pid)
		return;
	child->mappings.len = 0;
	vec_each(mapping, &parent.mappings)
		*vec_add(&child->mappings) = *mapping;
}

static void follow_comm(struct symbolizer *symbolizer, const struct comm_record *comm)
{
	struct thread *thread = thread_of(symbolizer, comm->tid);

	snprintf(thread->name, sizeof(thread->name), "%s", comm->name);
	if (comm->header.misc & PERF_RECORD_MISC_COMM_EXEC)
		thread->mappings.len = 0;
}

static void follow_mmap(struct symbolizer *symbolizer, const struct mmap2_record *mmap)
{
	struct thread *process = thread_of(symbolizer, mmap->pid);
	size_t file = 0, kept = 0;

	while (file < symbolizer->files.len &&
	       (symbolizer->files.at[file].inode != mmap->inode ||
		!streq(symbolizer->files.at[file].path, mmap->path)))
		file++;
	if (file == symbolizer->files.len)
		*vec_add(&symbolizer->files) =
			(struct mapped_file){ .path = must(strdup(mmap->path)),
					      .inode = mmap->inode };
	vec_each(old, &process->mappings)
		if (old->start < mmap->start ||
		    old->start + old->length > mmap->start + mmap->length)
			process->mappings.at[kept++] = *old;
	process->mappings.len = kept;
	*vec_add(&process->mappings) = (struct mapping){
		.start = mmap->start, .length = mmap->length, .offset = mmap->offset, .file = file
	};
}

void symbolizer_follow(struct symbolizer *symbolizer, const struct perf_event_header *record)
{
	struct code_change change;

	if (record->type == PERF_RECORD_FORK)
		follow_fork(symbolizer, (const void *)record);
	else if (record->type == PERF_RECORD_COMM)
		follow_comm(symbolizer, (const void *)record);
	else if (record->type == PERF_RECORD_MMAP2)
		follow_mmap(symbolizer, (const void *)record);
	else if (code_change_parse(record, &change))
		code_map_change(&symbolizer->code, &change);
}

/* The path is relative to the process's root directory, which differs from ours in a container. */
static const struct symbols *symbols_of(struct mapped_file *file, uint32_t pid)
{
	if (!file->read && *file->path == '/') {
		auto_free char *path = xasprintf("/proc/%u/root%s", pid, file->path);

		elf_symbols_read(&file->symbols, access(path, F_OK) ? file->path : path);
	}
	file->read = true;
	return &file->symbols;
}

static void follow_existing(void *symbolizer, const struct perf_event_header *record)
{
	symbolizer_follow(symbolizer, record);
}

void symbolizer_read_processes(struct symbolizer *symbolizer)
{
	existing_processes(0,
			   &(struct record_sink){ .take = follow_existing, .context = symbolizer });
}

/* Of mappings that overlap, the latest one counts. */
static const struct mapping *mapping_at(struct symbolizer *symbolizer, uint32_t pid,
					uint64_t address)
{
	const struct thread *process = thread_of(symbolizer, pid);

	for (size_t i = process->mappings.len; i--;)
		if (address - process->mappings.at[i].start < process->mappings.at[i].length)
			return &process->mappings.at[i];
	return NULL;
}

const char *symbolizer_mapping_name(struct symbolizer *symbolizer, uint32_t pid, uint64_t address)
{
	const struct mapping *mapping = mapping_at(symbolizer, pid, address);

	return mapping ? symbolizer->files.at[mapping->file].path : NULL;
}

struct location symbolizer_locate(struct symbolizer *symbolizer, uint32_t pid, uint64_t address,
				  uint64_t time)
{
	struct location location = {
		.file = NONE,
		.frame = { .image = NONE, .func = NO_SYMBOL, .line = NONE, .insn = NONE }
	};
	const struct mapping *mapping;

	if ((int64_t)address < 0)
		return (struct location){ .file = IN_KERNEL,
					  .frame = code_map_locate(&symbolizer->code, address,
								   time) };
	mapping = mapping_at(symbolizer, pid, address);
	if (mapping) {
		location.file = mapping->file;
		location.frame.func =
			symbols_find(symbols_of(&symbolizer->files.at[mapping->file], pid),
				     address - mapping->start + mapping->offset);
	}
	return location;
}

struct location_names symbolizer_names(const struct symbolizer *symbolizer,
				       const struct location *location)
{
	const struct mapped_file *file =
		location->file < IN_KERNEL ? &symbolizer->files.at[location->file] : NULL;
	const struct frame *frame = &location->frame;
	const struct image *image =
		frame->image == NONE ? NULL : &symbolizer->code.images.at[frame->image];

	if (image)
		return (struct location_names){ .symbol = image->funcs.at[frame->func].name,
						.object = "[bpf]",
						.line = frame->line == NONE ?
								NULL :
								&image->lines.at[frame->line] };
	return (struct location_names){
		.symbol = frame->func == NO_SYMBOL ?
				  NULL :
				  symbols_name(file ? &file->symbols : &symbolizer->code.symbols,
					       frame->func),
		.object = file			      ? file->path :
			  location->file == IN_KERNEL ? "[kernel]" :
							"[unknown]"
	};
}

const char *symbolizer_thread_name(const struct symbolizer *symbolizer, uint32_t tid)
{
	size_t number = keyset_find(&symbolizer->thread_ids, &tid);

	return number != KEY_ABSENT && *symbolizer->threads.at[number].name ?
		       symbolizer->threads.at[number].name :
		       NULL;
}

void symbolizer_close(struct symbolizer *symbolizer)
{
	vec_each(thread, &symbolizer->threads)
		vec_done(&thread->mappings);
	vec_each(file, &symbolizer->files) {
		free(file->path);
		symbols_done(&file->symbols);
	}
	vec_done(&symbolizer->threads);
	vec_done(&symbolizer->files);
	keyset_done(&symbolizer->thread_ids);
	code_map_close(&symbolizer->code);
}
