/* A sample filter. */
#include "tests/fuzz/fuzz.h"

#include "record/filter.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	auto_free char *text = fuzz_text(data, size);
	struct filter filter = {};
	struct error err;

	if (filter_parse(&filter, text, &err)) {
		fuzz_assert(strchr(err.detail, '^'));
		return 0;
	}
	fuzz_assert(filter.count && !filter.conditions[filter.count - 1].or_next);
	for (size_t i = 0; i < filter.count; i++)
		fuzz_assert(!(filter.conditions[i].value & ~filter.conditions[i].mask));
	return 0;
}
