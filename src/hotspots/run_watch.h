/*
 * Finds which tracing programs run while we sample. They often run with interrupts off, where a
 * timer cannot sample them. The kernel's statistics slow programs down, so they are switched on
 * only for short periods.
 */
#pragma once

#include "kernel/prog.h"

struct run_watch {
	VEC(struct watched {
		uint32_t id;
		uint64_t runs_before;
		bool ran;
	}) progs;
	int stats;
	uint64_t next_switch; /* call run_watch_poll() by then */
};

#define RUN_WATCH_INIT { .stats = -1, .next_switch = UINT64_MAX }

/* Watches the tracing programs among ONLY, or among all if that is NULL. */
int run_watch_start(struct run_watch *watch, const struct ids *only, struct error *err);
int run_watch_poll(struct run_watch *watch, struct error *err);

/* Sets each program's RAN. */
void run_watch_stop(struct run_watch *watch);
void run_watch_close(struct run_watch *watch);
