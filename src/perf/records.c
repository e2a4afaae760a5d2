#include "perf/records.h"

#include <string.h>

const struct extra_field extra_fields[N_EXTRA_FIELDS] = {
	{ .bit = PERF_SAMPLE_WEIGHT, .name = "weight" },
	{ .bit = PERF_SAMPLE_DATA_SRC, .name = "data_src" },
	{ .bit = PERF_SAMPLE_TRANSACTION, .name = "txn" },
	{ .bit = PERF_SAMPLE_PHYS_ADDR, .name = "phys_addr" },
	{ .bit = PERF_SAMPLE_CGROUP, .name = "cgroup" },
	{ .bit = PERF_SAMPLE_DATA_PAGE_SIZE, .name = "data_pgsz" },
	{ .bit = PERF_SAMPLE_CODE_PAGE_SIZE, .name = "code_pgsz" },
};

struct bpf_event_record {
	struct perf_event_header header;
	uint16_t type, flags;
	uint32_t id;
};

static bool holds(const struct perf_event_header *record, size_t fixed_size)
{
	return record->size >= fixed_size + sizeof(struct record_tail);
}

static bool holds_string(const struct perf_event_header *record, size_t offset)
{
	return holds(record, offset) && memchr((const char *)record + offset, '\0',
					       record->size - offset - sizeof(struct record_tail));
}

bool record_is_whole(const struct perf_event_header *record)
{
	switch (record->type) {
	case PERF_RECORD_SAMPLE:
		return record->size >= sizeof(struct sample_head);
	case PERF_RECORD_COMM:
		return holds_string(record, offsetof(struct comm_record, name));
	case PERF_RECORD_MMAP2:
		return holds_string(record, offsetof(struct mmap2_record, path));
	case PERF_RECORD_KSYMBOL:
		return holds_string(record, offsetof(struct ksymbol_record, name));
	case PERF_RECORD_FORK:
		return holds(record, sizeof(struct fork_record));
	case PERF_RECORD_BPF_EVENT:
		return holds(record, sizeof(struct bpf_event_record));
	default:
		return holds(record, sizeof(*record));
	}
}

uint64_t record_time(const struct perf_event_header *record)
{
	const struct record_tail *end = (const void *)((const char *)record + record->size);

	return record->type == PERF_RECORD_SAMPLE ? ((const struct sample_head *)record)->time :
						    end[-1].time;
}

bool sample_parse(const struct perf_event_header *record, const struct perf_event_attr *attr,
		  struct sample *sample)
{
	const struct sample_head *head = (const void *)record;
	const uint64_t *words = (const void *)(head + 1);
	size_t next = 0, end = (record->size - sizeof(*head)) / sizeof(*words);

	*sample = (struct sample){ .head = head, .period = attr->sample_period };
	/* These come last, after the raw data and the branch records. */
	for (size_t i = N_EXTRA_FIELDS; i--;) {
		if (!(attr->sample_type & extra_fields[i].bit))
			continue;
		if (!end)
			return false;
		sample->extras[i] = words[--end];
	}
	if (attr->sample_type & PERF_SAMPLE_PERIOD) {
		if (next == end)
			return false;
		sample->period = words[next++];
	}
	if (attr->sample_type & PERF_SAMPLE_CALLCHAIN) {
		if (next == end || words[next] > end - next - 1)
			return false;
		sample->depth = words[next];
		sample->chain = words + next + 1;
	}
	return true;
}

bool code_change_parse(const struct perf_event_header *record, struct code_change *change)
{
	const struct bpf_event_record *program = (const void *)record;
	const struct ksymbol_record *symbol = (const void *)record;

	*change = (struct code_change){ .time = record_time(record) };
	if (record->type == PERF_RECORD_BPF_EVENT) {
		change->prog_id = program->id;
		return program->type == PERF_BPF_EVENT_PROG_LOAD;
	}
	if (record->type != PERF_RECORD_KSYMBOL)
		return false;
	change->address = symbol->address;
	change->size = symbol->size;
	change->gone = symbol->flags & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER;
	change->symbol = symbol->name;
	return true;
}
