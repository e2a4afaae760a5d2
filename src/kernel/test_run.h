/*
 * The kernel's test run, which runs a loaded program on a packet or context of ours, and the empty
 * programs that every calibration runs in that way.
 */
#pragma once

#include "kernel/prog.h"

/* Newer than our headers. */
#define PROG_TYPE_NETFILTER 32

enum test_run_kind {
	TEST_RUN_NONE,
	TEST_RUN_PACKET,  /* takes a packet, and optionally a context */
	TEST_RUN_CONTEXT, /* takes only a context */
	TEST_RUN_ONCE,	  /* takes only a context, and the kernel neither repeats nor times it */
};

enum test_run_kind test_run_kind(uint32_t prog_type);

/* Returns a bare negative errno, which fail_test_run() can explain. */
int test_run(const struct prog *prog, struct bpf_test_run_opts *test);

int fail_test_run(const struct prog *prog, const struct bpf_test_run_opts *test, int code,
		  struct error *err);
int fail_no_test_run(const char *name, uint32_t prog_type, struct error *err);

/* A program that only returns. Whatever a method reads for it is that method's overhead. */
struct empty {
	struct prog prog;
	uint32_t run_ns;     /* one run of the last batch, with all that measuring added to it */
	uint32_t batch_runs; /* as many as take about one timer tick */
};

#define EMPTY_INIT { .prog = PROG_INIT }

int empty_load(struct empty *empty, uint32_t prog_type, struct error *err);

/* Loads a socket filter that calls an empty function. */
int empty_load_caller(struct empty *empty, struct error *err);

/* empty_run() and empty_run_batch() need an empty program of a type that takes a packet. */
int empty_run(const struct empty *empty, uint32_t runs, struct error *err);

/* The first batch is short, and sets the size of the later ones. */
int empty_run_batch(struct empty *empty, struct error *err);

void empty_close(struct empty *empty);
