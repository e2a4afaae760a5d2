/* The operand of record's -e. */
#include "tests/fuzz/fuzz.h"

#include "record/terms.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	auto_free char *text = fuzz_text(data, size);
	cleanup(file_spec_done) struct file_spec spec = {};
	struct error err;

	if (!file_spec_path_length(text) || file_spec_parse(&spec, text, &err))
		return 0;
	vec_each(term, &spec.terms) {
		fuzz_assert(term->name && *term->word);
		vec_each(range, &term->slots)
			fuzz_assert(range->first <= range->last);
	}
	return 0;
}
