/*
 * SIGINT and SIGTERM, for commands that finish in order when they get one.
 *
 * Until a command calls signals_catch(), the two signals end the process as usual. Afterwards a
 * thread receives them, and the command asks for them. That thread still ends the process, by the
 * signal, if the command is stuck: if it cannot write its output, or does not ask for the signal.
 */
#pragma once

#include "base/error.h"

/* Returns a descriptor that is readable after a signal. It stays open, and belongs to this file. */
int signals_catch(struct error *err);

/* The command has finished. If it got no signal, the next one ends the process at once. */
void signals_release(void);

/* Returns how many signals have come so far. Calling it tells the thread that they were seen. */
unsigned int signals_take(void);

/* The thread watches stdout and stderr. This adds one more output, or with -1 removes it. */
void signals_watch_output(int fd);

/* Gives a process that we have forked the signal mask that we started with. */
void signals_restore_mask(void);
