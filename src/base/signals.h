/*
 * SIGINT and SIGTERM handling, for commands that shut down cleanly on these signals.
 *
 * Until a command calls signals_catch(), the two signals end the process as usual. Afterwards a
 * thread receives them, and the command polls with signals_take(). The thread still kills the
 * process with the signal if the command is stuck: if its output is blocked, or if it does not
 * poll.
 */
#pragma once

#include "base/error.h"

/* Returns a descriptor that becomes readable after a signal. The caller must not close it. */
int signals_catch(struct error *err);

/* The command has finished. If it got no signal, the next one ends the process at once. */
void signals_release(void);

/* Returns how many signals have come so far. Calling it tells the thread that they were seen. */
unsigned int signals_take(void);

/* The thread watches stdout and stderr. This adds one more output, or with -1 removes it. */
void signals_watch_output(int fd);

/* Gives a process that we have forked the signal mask that we started with. */
void signals_restore_mask(void);
