/*
 * Writing a perf.data file, as Linux's tools/perf/Documentation/perf.data-file-format.txt has it.
 */
#pragma once

#include "base/file.h"
#include "perf/session.h"

struct perf_data {
	struct new_file file;
	uint64_t size; /* of the records so far */
};

int perf_data_open(struct perf_data *data, const char *path, struct error *err);
void perf_data_add(struct perf_data *data, const struct perf_event_header *record);

/* Tells a reader that no later record is older than these. Returns a failure to write. */
int perf_data_end_round(struct perf_data *data, struct error *err);

/* Writes the event descriptions and the header, and moves the file to its final name. */
int perf_data_commit(struct perf_data *data, const struct perf_session *session, struct error *err);
