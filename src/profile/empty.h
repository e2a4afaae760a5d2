/* An empty program, and running it in batches: what every calibration measures. */
#pragma once

#include "kernel/prog.h"

enum empty_kind {
	EMPTY_XDP,	/* the kernel calls XDP programs directly, through a dispatcher */
	EMPTY_PROGRAM,	/* and most others through a pointer */
	EMPTY_FUNCTION, /* a program that calls an empty function */
};

struct empty {
	struct prog prog;
	uint32_t batch_runs; /* as many as take a timer tick or so */
};

#define EMPTY_INIT { .prog = PROG_INIT }

int empty_load(struct empty *empty, enum empty_kind kind, struct error *err);
int empty_run(const struct empty *empty, uint32_t runs, struct error *err);

/* Runs one batch. Only after a first has set the size are they of full length. */
int empty_run_batch(struct empty *empty, struct error *err);

void empty_close(struct empty *empty);
