/* Our program on a sampled event, which filters its samples and sends their branch records. */
#pragma once

#include "record/filter.h"

struct sample_prog {
	struct sample_bpf *skeleton; /* NULL if the event needs no program */
	int fd, branches_fd;
};

int sample_prog_load(struct sample_prog *prog, const struct filter *filter, bool send_branches,
		     struct error *err);

/* Returns false if the counts cannot be read. */
bool sample_prog_counts(const struct sample_prog *prog, struct filter_counts *sum);

void sample_prog_close(struct sample_prog *prog);
