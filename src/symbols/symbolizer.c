#include "symbols/symbolizer.h"

#include "base/text.h"
#include "perf/records.h"
#include "symbols/elf_symbols.h"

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

int places_open(struct places *places, struct error *err)
{
	places->thread_ids.key_size = sizeof(uint32_t);
	return code_map_open(&places->code, NULL, err);
}

/* Earlier threads may move. */
static struct thread *thread_of(struct places *places, uint32_t tid)
{
	size_t number = keyset_add(&places->thread_ids, &tid);

	return number < places->threads.len ? &places->threads.at[number] :
					      vec_add(&places->threads);
}

static void follow_fork(struct places *places, const struct fork_record *fork)
{
	struct thread parent = *thread_of(places, fork->parent_pid), *child;

	memcpy(parent.name, thread_of(places, fork->parent_tid)->name, sizeof(parent.name));
	child = thread_of(places, fork->tid);
	memcpy(child->name, parent.name, sizeof(child->name));
	if (fork->pid == fork->parent_pid)
		return;
	child->mappings.len = 0;
	vec_each(mapping, &parent.mappings)
		*vec_add(&child->mappings) = *mapping;
}

static void follow_comm(struct places *places, const struct comm_record *comm)
{
	struct thread *thread = thread_of(places, comm->tid);

	snprintf(thread->name, sizeof(thread->name), "%s", comm->name);
	if (comm->header.misc & PERF_RECORD_MISC_COMM_EXEC)
		thread->mappings.len = 0;
}

static void follow_mmap(struct places *places, const struct mmap2_record *mmap)
{
	struct thread *process = thread_of(places, mmap->pid);
	size_t file = 0, kept = 0;

	while (file < places->files.len && (places->files.at[file].inode != mmap->inode ||
					    !streq(places->files.at[file].path, mmap->path)))
		file++;
	if (file == places->files.len)
		*vec_add(&places->files) =
			(struct mapped_file){ must(strdup(mmap->path)), mmap->inode };
	vec_each(old, &process->mappings)
		if (old->start < mmap->start ||
		    old->start + old->length > mmap->start + mmap->length)
			process->mappings.at[kept++] = *old;
	process->mappings.len = kept;
	*vec_add(&process->mappings) =
		(struct mapping){ mmap->start, mmap->length, mmap->offset, file };
}

void places_follow(struct places *places, const struct perf_event_header *record)
{
	struct code_change change;

	if (record->type == PERF_RECORD_FORK)
		follow_fork(places, (const void *)record);
	else if (record->type == PERF_RECORD_COMM)
		follow_comm(places, (const void *)record);
	else if (record->type == PERF_RECORD_MMAP2)
		follow_mmap(places, (const void *)record);
	else if (code_change_parse(record, record_time(record), &change))
		code_map_change(&places->code, &change);
}

/* The path is as the process sees it, which in a container is not as we do. */
static const struct symbols *symbols_of(struct mapped_file *file, uint32_t pid)
{
	if (!file->read && *file->path == '/') {
		auto_free char *path = xasprintf("/proc/%u/root%s", pid, file->path);

		elf_symbols_read(&file->symbols, access(path, F_OK) ? file->path : path);
	}
	file->read = true;
	return &file->symbols;
}

struct spot places_locate(struct places *places, uint32_t pid, uint64_t address, uint64_t time)
{
	struct spot spot = { NONE, { NONE, NO_SYMBOL, NONE, NONE } };
	const struct thread *process = thread_of(places, pid);

	if ((int64_t)address < 0)
		return (struct spot){ IN_KERNEL, code_map_locate(&places->code, address, time) };
	for (size_t i = process->mappings.len; spot.file == NONE && i--;) {
		const struct mapping *mapping = &process->mappings.at[i];

		if (address - mapping->start >= mapping->length)
			continue;
		spot.file = mapping->file;
		spot.frame.func = symbols_find(symbols_of(&places->files.at[spot.file], pid),
					       address - mapping->start + mapping->offset);
	}
	return spot;
}

struct spot_names places_names(const struct places *places, const struct spot *spot)
{
	const struct mapped_file *file =
		spot->file < IN_KERNEL ? &places->files.at[spot->file] : NULL;
	const struct frame *frame = &spot->frame;
	const struct image *image =
		frame->image == NONE ? NULL : &places->code.images.at[frame->image];

	if (image)
		return (struct spot_names){ image->funcs.at[frame->func].name, "[bpf]",
					    frame->line == NONE ? NULL :
								  &image->lines.at[frame->line] };
	return (struct spot_names){
		frame->func == NO_SYMBOL ?
			NULL :
			symbols_name(file ? &file->symbols : &places->code.symbols, frame->func),
		file			? file->path :
		spot->file == IN_KERNEL ? "[kernel]" :
					  "[unknown]"
	};
}

const char *places_thread_name(const struct places *places, uint32_t tid)
{
	size_t number = keyset_find(&places->thread_ids, &tid);

	return number != KEY_ABSENT && *places->threads.at[number].name ?
		       places->threads.at[number].name :
		       NULL;
}

void places_close(struct places *places)
{
	vec_each(thread, &places->threads)
		vec_free(&thread->mappings);
	vec_each(file, &places->files) {
		free(file->path);
		symbols_free(&file->symbols);
	}
	vec_free(&places->threads);
	vec_free(&places->files);
	keyset_free(&places->thread_ids);
	code_map_close(&places->code);
}
