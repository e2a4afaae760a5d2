/*
 * Raw BTF, through our check and then through each of our walks. Its seeds are the tests' objects.
 */
#include "tests/fuzz/fuzz.h"

#include "code/btf_output.h"
#include "code/prototype.h"
#include "kernel/libbpf_log.h"
#include "value/formatted.h"
#include "value/layout_btf.h"
#include "value/readable.h"

#define LARGEST 4096

static void walk_layout(const struct btf *btf, uint32_t id, struct json_writer *writer)
{
	cleanup(layout_done) struct layout layout = {};
	auto_free unsigned char *bytes = NULL;
	struct field all;

	if (btf__resolve_size(btf, id) > LARGEST ||
	    (btf_is_datasec(btf__type_by_id(btf, id)) && btf__type_by_id(btf, id)->size > LARGEST))
		return;
	layout_from_btf(&layout, btf, id);
	if (!layout.type)
		return;
	bytes = memset(xcalloc(1, layout.size), (int)id, layout.size);
	all = whole(layout.type);
	readable_put(writer, &(struct datum){ .layout = &layout, .bytes = bytes });
	formatted_put(writer, &(struct datum){ .layout = &layout, .bytes = bytes }, &all, false);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct out out = { .writer.file = fuzz_sink() };
	auto_btf struct btf *btf = NULL;
	bool is_small = true;
	struct error err;

	libbpf_log_start(false);
	btf = btf__new(data, size);
	if (!btf || btf_check(btf, false, &err))
		return 0;
	out_btf_raw(&out, btf, &(struct ids){});
	for (uint32_t id = 1; id < btf__type_cnt(btf); id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);

		is_small &= !btf_is_composite(type) || type->size <= LARGEST;
		if (btf_is_func(type) && btf_is_func_proto(btf__type_by_id(btf, type->type)))
			free(prototype_text(btf, id));
		else
			walk_layout(btf, id, &out.writer);
	}
	/* libbpf writes a line for every 8 bytes of padding. */
	if (is_small)
		out_btf_c(&out, btf, &(struct ids){}, &err);
	return 0;
}
