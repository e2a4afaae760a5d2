/*
 * DATA, a word on each line, for a type of tests/bpf/maps.bpf.c that the first word names. What is
 * taken must print in a form that gives the same bytes.
 */
#include "tests/fuzz/fuzz.h"

#include "base/split.h"
#include "kernel/btf.h"
#include "value/encode_json.h"
#include "value/encode_words.h"
#include "value/layout_btf.h"
#include "value/readable.h"

static void check_round_trip(const struct patch *given)
{
	cleanup(patch_done) struct patch again = {};
	auto_free char *text = NULL;
	struct error err;
	size_t size;
	struct json_writer writer = { .file = must(open_memstream(&text, &size)) };

	readable_put(&writer, &(struct datum){ .layout = given->layout, .bytes = given->bytes });
	fclose(writer.file);
	patch_init(&again, given->layout);
	fuzz_assert(encode_words(&again, &text, 1, &err) == 1);
	fuzz_assert(!memcmp(again.bytes, given->bytes, given->layout->size));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct btf *btf;
	auto_free char *text = fuzz_text(data, size);
	cleanup(strings_done) struct strings words = {};
	cleanup(layout_done) struct layout layout = {};
	cleanup(patch_done) struct patch patch = {};
	char *rest = text;
	struct error err;
	int id;

	btf = btf ?: must(btf__parse(getenv("TYPES"), NULL));
	id = btf__find_by_name(btf, strsep(&rest, "\n"));
	while (rest)
		strings_add(&words, must(strdup(strsep(&rest, "\n"))));
	if (id > 0)
		layout_from_btf(&layout, btf, id);
	if (!layout.type || !layout.size)
		layout_set_simple(&layout, KIND_BYTES, 1 + strlen(text) % 16);
	patch_init(&patch, &layout);
	if (words.len && encode_words(&patch, words.at, words.len, &err) > 0)
		check_round_trip(&patch);
	return 0;
}
