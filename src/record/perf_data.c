#include "record/perf_data.h"

#include <sys/param.h>
#include <sys/utsname.h>

#include "base/text.h"
#include "kernel/tracefs.h"
#include "perf/event_names.h"

#define FINISHED_ROUND 68

/* Debian 12's perf refuses a larger attr, and we set nothing beyond this. */
#define ATTR_SIZE PERF_ATTR_SIZE_VER7

enum feature {
	TRACING_DATA = 1,
	HOSTNAME = 3,
	OS_RELEASE = 4,
	ARCH = 6,
	EVENT_NAMES = 12
};

struct section {
	uint64_t offset, size;
};

struct header {
	char magic[8];
	uint64_t size, attr_size;
	struct section attrs, records, unused;
	uint64_t features[4];
};

struct writer {
	FILE *file;
	const struct perf_session *session;
};

#define PUT(file, type, value) fwrite(&(type){ value }, sizeof(type), 1, file)

int perf_data_open(struct perf_data *data, const char *path, struct error *err)
{
	/* Only the owner may read the file, because it contains kernel addresses. */
	int ret = streq(path, "-") ? 0 : new_file_open(&data->file, path, 0600, err);

	if (ret)
		return ret;
	if (!data->file.stream || fseek(data->file.stream, sizeof(struct header), SEEK_SET))
		return hint(err,
			    fail(err, -ESPIPE, "cannot write a perf.data to a pipe or terminal"),
			    "name a file; for a stream, -j prints each sample");
	return 0;
}

void perf_data_add(struct perf_data *data, const struct perf_event_header *record)
{
	fwrite(record, record->size, 1, data->file.stream);
	data->size += record->size;
}

int perf_data_end_round(struct perf_data *data, struct error *err)
{
	perf_data_add(data,
		      &(struct perf_event_header){ .type = FINISHED_ROUND,
						   .misc = 0,
						   .size = sizeof(struct perf_event_header) });
	if (fflush(data->file.stream) || ferror(data->file.stream))
		return fail_sys(err, -errno, "cannot write %s", data->file.path);
	return 0;
}

static void put_string(FILE *file, const char *text)
{
	size_t size = roundup(strlen(text) + 1, 8);

	PUT(file, uint32_t, size);
	fputs(text, file);
	fwrite(&(uint64_t){ 0 }, size - strlen(text), 1, file);
}

static void put_attr(const struct writer *writer, const struct session_event *event)
{
	struct perf_event_attr attr;

	for (int cpu = 0;
	     cpu < MAX_CPUS &&
	     !sample_source_attr(&event->source, writer->session->opts.pmus, cpu, &attr);)
		cpu++;
	attr.size = ATTR_SIZE;
	fwrite(&attr, ATTR_SIZE, 1, writer->file);
}

static struct section put_attrs(const struct writer *writer)
{
	struct section ids = { .offset = ftell(writer->file) }, attrs;

	vec_each(event, &writer->session->events)
		fwrite(event->ids.at, sizeof(uint64_t), event->ids.len, writer->file);
	attrs.offset = ftell(writer->file);
	vec_each(event, &writer->session->events) {
		ids.offset += ids.size;
		ids.size = event->ids.len * sizeof(uint64_t);
		put_attr(writer, event);
		fwrite(&ids, sizeof(ids), 1, writer->file);
	}
	attrs.size = ftell(writer->file) - attrs.offset;
	return attrs;
}

static void put_event_names(const struct writer *writer)
{
	PUT(writer->file, uint32_t, writer->session->events.len);
	PUT(writer->file, uint32_t, ATTR_SIZE);
	vec_each(event, &writer->session->events) {
		put_attr(writer, event);
		PUT(writer->file, uint32_t, event->ids.len);
		put_string(writer->file, event->source.name);
		fwrite(event->ids.at, sizeof(uint64_t), event->ids.len, writer->file);
	}
}

/* Writes the size and contents of SOURCE, and closes it. SOURCE may be NULL. */
static void put_text_file(FILE *file, FILE *source)
{
	auto_fclose FILE *owned = source;
	auto_free char *text = NULL;
	size_t room;
	ssize_t size = owned ? getdelim(&text, &room, '\0', owned) : 0;

	PUT(file, uint64_t, MAX(size, 0));
	if (size > 0)
		fwrite(text, size, 1, file);
}

/* trace-cmd's format, version 0.6, with the formats of just our tracepoints. */
static void put_tracing_data(const struct writer *writer)
{
	static const char start[] = "\x17\x08\x44tracing0.6\0\0\x08";
	FILE *file = writer->file;
	uint32_t count = 0;

	fwrite(start, sizeof(start) - 1, 1, file);
	PUT(file, uint32_t, getpagesize());
	fwrite("header_page", sizeof("header_page"), 1, file);
	put_text_file(file, tracefs_open("events/header_page"));
	fwrite("header_event", sizeof("header_event"), 1, file);
	put_text_file(file, tracefs_open("events/header_event"));
	PUT(file, uint32_t, 0); /* ftrace's own formats */
	vec_each(event, &writer->session->events)
		count += event_is_tracepoint(&event->source.event);
	PUT(file, uint32_t, count);
	vec_each(event, &writer->session->events) {
		if (!event_is_tracepoint(&event->source.event))
			continue;
		fprintf(file, "%.*s%c", (int)strcspn(event->source.name, ":"), event->source.name,
			'\0');
		PUT(file, uint32_t, 1);
		put_text_file(file, tracepoint_open(event->source.name, "format"));
	}
	PUT(file, uint32_t, 0); /* symbols */
	PUT(file, uint32_t, 0); /* printk formats */
	PUT(file, uint64_t, 0); /* processes' names */
}

static void put_feature(const struct writer *writer, enum feature feature)
{
	struct utsname machine;

	uname(&machine);
	if (feature == TRACING_DATA)
		put_tracing_data(writer);
	else if (feature == EVENT_NAMES)
		put_event_names(writer);
	else
		put_string(writer->file, feature == HOSTNAME   ? machine.nodename :
					 feature == OS_RELEASE ? machine.release :
								 machine.machine);
}

int perf_data_commit(struct perf_data *data, const struct perf_session *session, struct error *err)
{
	static const enum feature features[] = { TRACING_DATA, HOSTNAME, OS_RELEASE, ARCH,
						 EVENT_NAMES };
	struct header header = { .magic = { 'P', 'E', 'R', 'F', 'I', 'L', 'E', '2' },
				 .size = sizeof(header),
				 .attr_size = ATTR_SIZE + sizeof(struct section),
				 .records = { .offset = sizeof(header), .size = data->size } };
	struct writer writer = { .file = data->file.stream, .session = session };
	struct section table[ARRAY_SIZE(features)] = {};
	long table_at = (long)(sizeof(header) + data->size);
	size_t first = 1;

	vec_each(event, &session->events)
		first = event_is_tracepoint(&event->source.event) ? 0 : first;
	fwrite(table, sizeof(table), 1, writer.file);
	for (size_t i = first; i < ARRAY_SIZE(features); i++) {
		table[i].offset = ftell(writer.file);
		put_feature(&writer, features[i]);
		table[i].size = ftell(writer.file) - table[i].offset;
		header.features[0] |= UINT64_C(1) << features[i];
	}
	header.attrs = put_attrs(&writer);
	fseek(writer.file, table_at, SEEK_SET);
	fwrite(table + first, sizeof(*table), ARRAY_SIZE(table) - first, writer.file);
	fseek(writer.file, 0, SEEK_SET);
	fwrite(&header, sizeof(header), 1, writer.file);
	return new_file_commit(&data->file, err);
}
