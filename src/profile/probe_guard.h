/* Refuses targets on which probes could not attach, would mislead, or would hit a kernel bug. */
#pragma once

#include "profile/method.h"

/*
 * Fails with the reason if the target must not be probed. Otherwise returns a lock descriptor.
 * While that is open, other profiles do not probe the target.
 */
int probe_guard_claim(const struct target *target, struct error *err);

/*
 * The known bug that probes on a program that makes tail calls would meet, or NULL. RELEASE and
 * MACHINE are as in uname(2).
 */
const char *tail_call_bug(const char *release, const char *machine, bool on_subprogram);
