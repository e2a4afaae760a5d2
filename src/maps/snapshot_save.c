/* Writing a snapshot. */
#include <fcntl.h>

#include "base/file.h"
#include "base/text.h"
#include "maps/query.h"
#include "maps/snapshot.h"
#include "value/layout_json.h"

/* Maps hold addresses and secrets. */
#define OWNER_ONLY 0600

#define BUFFER_SIZE (128 << 10)
#define WRITE_BACK (4 << 20)

/* An output stream that counts the bytes written, and compresses them if GZIP is set. */
struct sink {
	FILE *file;
	gzFile gzip;
	uint64_t written;
	int failure;
};

static ssize_t sink_write(void *cookie, const char *data, size_t size)
{
	struct sink *sink = cookie;
	size_t done = sink->gzip ? gzfwrite(data, 1, size, sink->gzip) :
				   fwrite(data, 1, size, sink->file);

	if (done < size && !sink->failure)
		sink->failure = -errno ?: -EIO;
	/* Start writeback early, so that little is left to wait for at the end. */
	if (sink->written / WRITE_BACK != (sink->written + size) / WRITE_BACK)
		sync_file_range(fileno(sink->file), 0, 0, SYNC_FILE_RANGE_WRITE);
	sink->written += size;
	return (ssize_t)done;
}

static int sink_close(void *cookie)
{
	struct sink *sink = cookie;

	if (sink->gzip && gzclose(sink->gzip) != Z_OK && !sink->failure)
		sink->failure = -errno ?: -EIO;
	return 0;
}

static void put_header(struct json_writer *writer, const struct typed_map *typed)
{
	const struct bpf_map_info *info = &typed->map.info;

	json_write_object(writer);
	json_write_string(json_write_key(writer, "format"), SNAPSHOT_FORMAT);
	json_write_u64(json_write_key(writer, "version"), SNAPSHOT_VERSION);
	json_write_string(json_write_key(writer, "name"), info->name);
	json_write_string(json_write_key(writer, "type"), map_type_name(info->type));
	json_write_u64(json_write_key(writer, "key_size"), info->key_size);
	json_write_u64(json_write_key(writer, "value_size"), info->value_size);
	json_write_u64(json_write_key(writer, "max_entries"), info->max_entries);
	if (typed->schema.n_cpus)
		json_write_u64(json_write_key(writer, "cpus"), typed->schema.n_cpus);
	layout_to_json(json_write_key(writer, "key_type"), &typed->schema.key);
	layout_to_json(json_write_key(writer, "value_type"), &typed->schema.value);
	json_write_end(writer);
	json_write_newline(writer);
}

static int put_entries(struct json_writer *writer, const struct sink *sink, struct query *query,
		       const struct schema *schema, struct error *err)
{
	int ret = 0;

	while (!sink->failure && (ret = query_step(query, err)) > 0) {
		for (uint32_t i = 0; i < query->batch.count; i++) {
			uint64_t before = sink->written;

			json_write_object(writer);
			schema_put_entry(writer, schema, query_key(query, i),
					 query_value(query, i));
			json_write_end(writer);
			json_write_newline(writer);
			if (sink->written - before > TEXT_READER_MAX_RECORD - 2 * BUFFER_SIZE)
				return fail(err, -E2BIG,
					    "an entry is longer than a snapshot's limit of %d MiB",
					    TEXT_READER_MAX_RECORD >> 20);
		}
	}
	return ret < 0 ? ret : 0;
}

static int write_to(FILE *file, const char *path, const struct typed_map *typed,
		    struct query *query, struct error *err)
{
	auto_free char *buffer = xcalloc(1, BUFFER_SIZE);
	struct sink sink = { .file = file };
	struct json_writer writer = {};
	int ret;

	if (ends_with(path, ".gz")) {
		int fd = fcntl(fileno(file), F_DUPFD_CLOEXEC, 0);

		if (fd < 0)
			return fail_sys(err, -errno, "cannot write %s", path);
		sink.gzip = must(gzdopen(fd, "w1"));
	}
	writer.file = must(fopencookie(
		&sink, "w", (cookie_io_functions_t){ .write = sink_write, .close = sink_close }));
	setvbuf(writer.file, buffer, _IOFBF, BUFFER_SIZE);
	put_header(&writer, typed);
	ret = put_entries(&writer, &sink, query, &typed->schema, err);
	if (!ret)
		fputs("{\"end\":true}\n", writer.file);
	fclose(writer.file);
	return ret || !sink.failure ? ret : fail_sys(err, sink.failure, "cannot write %s", path);
}

int snapshot_save(const struct typed_map *typed, const char *where, const char *path,
		  struct progress *progress, struct error *err)
{
	cleanup(new_file_close) struct new_file file = {};
	cleanup(query_close) struct query query = {};
	int ret = query_open(&query, typed, &(struct query_spec){ .where = where }, err);

	if (ret)
		return ret;
	query.cursor.progress = progress;
	if (streq(path, "-"))
		return write_to(stdout, "to standard output", typed, &query, err);
	ret = new_file_open(&file, path, OWNER_ONLY, err);
	ret = ret ?: write_to(file.stream, path, typed, &query, err);
	return ret ?: new_file_commit(&file, err);
}
