/* What the kernel's test run does for each type of program. */
#pragma once

#include "kernel/prog.h"

/* Newer than our headers. */
#define PROG_TYPE_NETFILTER 32

enum test_run_kind {
	TEST_RUN_NONE,
	TEST_RUN_PACKET,  /* takes a packet, and perhaps a context */
	TEST_RUN_CONTEXT, /* takes only a context */
	TEST_RUN_ONCE,	  /* the same, and is neither repeated nor timed */
};

enum test_run_kind test_run_kind(uint32_t prog_type);

int fail_no_test_run(const char *name, uint32_t prog_type, struct error *err);
