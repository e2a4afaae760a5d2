/* Decoding perf's records, when they are shorter than they claim. */
#include "tests/unit/unit.h"

#include <string.h>

#include "perf/records.h"

static void a_call_chain_must_fit_in_its_sample(void **state)
{
	const struct perf_event_attr attr = { .sample_type = COMMON_FIELDS | PERF_SAMPLE_PERIOD |
							     PERF_SAMPLE_CALLCHAIN };
	struct {
		struct sample_head head;
		uint64_t period, depth, chain[2];
	} record = { .head.header = { .type = PERF_RECORD_SAMPLE, .size = sizeof(record) },
		     .period = 7,
		     .depth = 2,
		     .chain = { 10, 20 } };
	struct sample sample;

	assert_true(sample_parse(&record.head.header, &attr, &sample));
	assert_true(sample.period == 7 && sample.depth == 2 && sample.chain[1] == 20);
	record.depth = 3;
	assert_false(sample_parse(&record.head.header, &attr, &sample));
	record.head.header.size = sizeof(record.head);
	assert_false(sample_parse(&record.head.header, &attr, &sample));
	record.head.header.size -= 8;
	assert_false(record_is_whole(&record.head.header));
}

static void a_name_must_end_in_its_record(void **state)
{
	struct {
		struct perf_event_header header;
		uint32_t pid, tid;
		char name[8];
		struct record_tail tail;
	} record = { .header = { .type = PERF_RECORD_COMM, .size = sizeof(record) },
		     .name = "bash" };

	assert_true(record_is_whole(&record.header));
	memset(record.name, 'x', sizeof(record.name));
	assert_false(record_is_whole(&record.header));
}

RUN_TESTS(TEST(a_call_chain_must_fit_in_its_sample), TEST(a_name_must_end_in_its_record))
