#include "symbols/existing.h"

#include <sys/mman.h>
#include <sys/param.h>

#include "base/file.h"
#include "base/text.h"
#include "kernel/processes.h"
#include "perf/records.h"

/* Sends HEAD, of SIZE bytes, with NAME and a tail whose time and event are 0. */
static void emit(const struct record_sink *sink, const void *head, size_t size, const char *name)
{
	size_t length = strnlen(name, PATH_MAX - 1);
	size_t total = size + roundup(length + 1, 8) + sizeof(struct record_tail);
	auto_free struct perf_event_header *record = xcalloc(1, total);

	memcpy(mempcpy(record, head, size), name, length);
	record->size = total;
	sink->take(sink->context, record);
}

/* "7f00-7f10 r-xp 00026000 fe:01 1234    /usr/lib/libc.so.6" */
static void emit_mapping(pid_t pid, char *line, const struct record_sink *sink)
{
	struct mmap2_record record = { .header = { .type = PERF_RECORD_MMAP2,
						   .misc = PERF_RECORD_MISC_USER },
				       .pid = pid,
				       .tid = pid,
				       .protection = PROT_READ | PROT_EXEC,
				       .flags = MAP_PRIVATE };

	record.start = strtoull(line, &line, 16);
	record.length = strtoull(line + 1, &line, 16) - record.start;
	if (strlen(line) < 6 || line[3] != 'x')
		return;
	record.offset = strtoull(line + 5, &line, 16);
	record.major = strtoul(line, &line, 16);
	record.minor = strtoul(line + 1, &line, 16);
	record.inode = strtoull(line, &line, 10);
	line += strspn(line, " ");
	line[strcspn(line, "\n")] = '\0';
	emit(sink, &record, sizeof(record), *line ? line : "//anon");
}

static void emit_process(pid_t pid, const struct record_sink *sink)
{
	auto_free char *path = xasprintf("/proc/%d/maps", pid), *line = NULL;
	auto_fclose FILE *maps = fopen(path, "re");
	auto_vec struct numbers threads = {};
	size_t size;

	process_list(&threads, pid, "task");
	vec_each(thread, &threads) {
		auto_free char *name = file_line("/proc/%d/task/%d/comm", pid, *thread);
		struct comm_record record = { .header = { .type = PERF_RECORD_COMM },
					      .pid = pid,
					      .tid = *thread };

		if (name)
			emit(sink, &record, sizeof(record), name);
	}
	while (maps && getline(&line, &size, maps) > 0)
		emit_mapping(pid, line, sink);
}

void existing_processes(pid_t pid, const struct record_sink *sink)
{
	auto_vec struct numbers pids = {};

	if (pid)
		*vec_add(&pids) = pid;
	else
		processes_list(&pids);
	vec_each(each, &pids)
		emit_process(*each, sink);
}

static void emit_kernel_mapping(uint64_t start, uint64_t length, uint64_t offset, const char *name,
				const struct record_sink *sink)
{
	struct {
		struct perf_event_header header;
		int32_t pid, tid;
		uint64_t start, length, offset;
	} record = { .header = { .type = PERF_RECORD_MMAP, .misc = PERF_RECORD_MISC_KERNEL },
		     .pid = -1,
		     .start = start,
		     .length = length,
		     .offset = offset };

	if (start)
		emit(sink, &record, sizeof(record), name);
}

/* "ext4 983040 1 - Live 0xffffffffc0400000" */
static void emit_modules(const struct record_sink *sink)
{
	auto_fclose FILE *modules = fopen("/proc/modules", "re");
	auto_free char *line = NULL;
	size_t size;

	while (modules && getline(&line, &size, modules) > 0) {
		int length = (int)strcspn(line, " ");
		auto_free char *name = xasprintf("[%.*s]", length, line);

		emit_kernel_mapping(strtoull(strstr(line, " 0x") ?: "", NULL, 16),
				    strtoull(line + length, NULL, 10), 0, name, sink);
	}
}

void existing_kernel_code(const struct code_map *code, const struct record_sink *sink)
{
	uint64_t start = symbols_address(&code->symbols, "_stext");

	/* perf reads the offset as the address of the symbol at the end of the name. */
	emit_kernel_mapping(start, symbols_address(&code->symbols, "_etext") - start, start,
			    "[kernel.kallsyms]_stext", sink);
	emit_modules(sink);
	vec_each(image, &code->images) {
		vec_each(func, &image->funcs) {
			auto_free char *name = xasprintf("bpf_prog_%.200s", func->name);
			struct ksymbol_record record = { .header = { .type = PERF_RECORD_KSYMBOL },
							 .address = func->address,
							 .size = func->size,
							 .type = PERF_RECORD_KSYMBOL_TYPE_BPF };

			emit(sink, &record, sizeof(record), name);
		}
	}
}
