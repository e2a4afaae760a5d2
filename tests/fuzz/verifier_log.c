/* The verifier's log, for its statistics, a rejection, and the visits. */
#include "tests/fuzz/fuzz.h"

#include "object/verifier_log.h"
#include "verify/visits.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	auto_free char *log = fuzz_text(data, size);
	struct visit_counter counter = { .each = (uint64_t[16]){}, .count = 16 };
	struct verifier_stats stats = {};
	struct rejection rejection;

	verifier_stats_parse(&stats, log);
	vec_done(&stats.stack_depths);
	if (rejection_parse(&rejection, log))
		fuzz_assert(!strchr(rejection.reason, '\n'));
	for (const char *line = log; *line; line += strcspn(line, "\n"), line += *line == '\n')
		visit_counter_add_line(&counter, line);
	return 0;
}
