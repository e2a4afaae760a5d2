/* Preprocessed C, split into its halves. */
#include "tests/fuzz/fuzz.h"

#include "record/halves.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	auto_free char *text = fuzz_text(data, size);
	cleanup(halves_free) struct halves halves = {};

	halves_find(&halves, text);
	halves_write(&halves, true, fuzz_sink());
	halves_write(&halves, false, fuzz_sink());
	halves_on_host(&halves, "f");
	return 0;
}
