/* An event's name, on the made-up hybrid CPU of the unit tests. */
#include "tests/fuzz/fuzz.h"

#include "perf/event_names.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct pmus pmus;
	auto_free char *name = fuzz_text(data, size);
	struct perf_event_attr attr;
	struct event event;
	struct error err;

	if (!pmus.len)
		pmus_read(&pmus, "tests/unit/hybrid_sysfs");
	fuzz_assert(pmus.n_core == 2);
	if (event_parse(&event, name, &pmus, &err))
		return 0;
	fuzz_assert(event.n_codes > 0 && event.n_codes <= EVENT_MAX_CODES);
	event_attr(&event, &pmus, 0, &attr);
	return 0;
}
