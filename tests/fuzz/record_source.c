/* Preprocessed C, split into its halves; and the same text as clang's IR. */
#include "tests/fuzz/fuzz.h"

#include "record/source_split.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	auto_free char *text = fuzz_text(data, size);
	cleanup(halves_free) struct halves halves = {};
	auto_vec struct call_graph graph = {};

	halves_find(&halves, text);
	call_graph_read(&graph, text);
	halves_learn(&halves, &graph);
	for (enum half half = HALF_MARKED; half <= HALF_HOST; half++)
		halves_write(&halves, half, fuzz_sink());
	return 0;
}
