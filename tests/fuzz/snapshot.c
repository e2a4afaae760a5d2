/* A snapshot, read into the layout of its own header, or else into that of a hash with no BTF. */
#include "tests/fuzz/fuzz.h"

#include "base/tool.h"
#include "maps/snapshot.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	cleanup(schema_free) struct schema untyped = { BPF_MAP_TYPE_HASH };
	cleanup(snapshot_close) struct snapshot snapshot = {};
	cleanup(table_free) struct table table = {};
	struct jw jw = { fuzz_sink() };
	struct error err;
	auto_close int fd = memory_file(data, size, &err);
	auto_free char *path = memory_file_path(fd);

	layout_set_simple(&untyped.key, KIND_BYTES, 4);
	layout_set_simple(&untyped.value, KIND_BYTES, 8);
	schema_finish(&untyped);
	if (snapshot_open(&snapshot, path, &err))
		return 0;
	table_init(&table, snapshot.has_header ? &snapshot.schema : &untyped, NULL, NULL);
	if (snapshot_read(&snapshot, &table, &err))
		return 0;
	for (size_t i = 0; i < table.keys.count; i++) {
		jw_object(&jw);
		schema_put_entry(&jw, table.schema, keyset_key(&table.keys, i),
				 table_values(&table, i));
		jw_end(&jw);
	}
	return 0;
}
