#include "perf/records.h"

#include <stddef.h>

const struct extra_field extra_fields[N_EXTRA_FIELDS] = {
	{ .bit = PERF_SAMPLE_WEIGHT, .name = "weight" },
	{ .bit = PERF_SAMPLE_DATA_SRC, .name = "data_src" },
	{ .bit = PERF_SAMPLE_TRANSACTION, .name = "txn" },
	{ .bit = PERF_SAMPLE_PHYS_ADDR, .name = "phys_addr" },
	{ .bit = PERF_SAMPLE_DATA_PAGE_SIZE, .name = "data_pgsz" },
	{ .bit = PERF_SAMPLE_CODE_PAGE_SIZE, .name = "code_pgsz" },
};

uint64_t record_time(const struct perf_event_header *record)
{
	const struct record_tail *end = (const void *)((const char *)record + record->size);

	return record->type == PERF_RECORD_SAMPLE ? ((const struct sample_head *)record)->time :
						    end[-1].time;
}

void sample_parse(const struct perf_event_header *record, const struct perf_event_attr *attr,
		  struct parsed_sample *sample)
{
	const struct sample_head *head = (const void *)record;
	const uint64_t *word = (const void *)(head + 1);
	const uint64_t *end = (const void *)((const char *)record + record->size);

	*sample = (struct parsed_sample){ .head = head, .period = attr->sample_period };
	if (attr->sample_type & PERF_SAMPLE_PERIOD)
		sample->period = *word++;
	if (attr->sample_type & PERF_SAMPLE_CALLCHAIN) {
		sample->depth = *word;
		sample->chain = word + 1;
	}
	/* From the end, past the raw data and the branches. */
	for (size_t i = N_EXTRA_FIELDS; i--;)
		if (attr->sample_type & extra_fields[i].bit)
			sample->extras[i] = *--end;
}
