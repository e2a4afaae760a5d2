/* Preprocessed C, split into its halves; and the same text as clang's IR. */
#include "tests/fuzz/fuzz.h"

#include "record/source_split.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	auto_free char *text = fuzz_text(data, size);
	cleanup(source_split_done) struct source_split split = {};
	auto_vec struct call_graph graph = {};

	source_split_find(&split, text);
	call_graph_read(&graph, text);
	source_split_learn(&split, &graph);
	for (enum split_part split_part = SPLIT_MARKED; split_part <= SPLIT_HOST; split_part++)
		source_split_write(&split, split_part, fuzz_sink());
	return 0;
}
