/* A snapshot, read into the layout of its own header, or else into that of a hash with no BTF. */
#include "tests/fuzz/fuzz.h"

#include "base/tool.h"
#include "maps/snapshot.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	cleanup(schema_done) struct schema untyped = { .map_type = BPF_MAP_TYPE_HASH };
	cleanup(snapshot_close) struct snapshot snapshot = {};
	cleanup(entry_set_done) struct entry_set entries = {};
	struct json_writer writer = { .file = fuzz_sink() };
	struct error err;
	auto_close int fd = memory_file(data, size, &err);
	auto_free char *path = memory_file_path(fd);

	layout_set_simple(&untyped.key, KIND_BYTES, 4);
	layout_set_simple(&untyped.value, KIND_BYTES, 8);
	schema_finish(&untyped);
	if (snapshot_open(&snapshot, path, &err))
		return 0;
	entry_set_init(&entries, snapshot.has_header ? &snapshot.schema : &untyped, NULL, NULL);
	if (snapshot_read(&snapshot, &entries, &err))
		return 0;
	for (size_t i = 0; i < entries.keys.count; i++) {
		json_write_object(&writer);
		schema_put_entry(&writer, entries.schema, keyset_key(&entries.keys, i),
				 entry_set_values(&entries, i));
		json_write_end(&writer);
	}
	return 0;
}
