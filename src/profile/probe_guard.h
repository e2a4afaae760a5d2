/* Where probes must not go: they could not attach, would mislead, or would meet a kernel bug. */
#pragma once

#include "profile/method.h"

/* Fails with the reason. Otherwise returns a descriptor that keeps other profiles' probes off. */
int probe_guard_claim(const struct target *target, struct error *err);

/*
 * The known bug that probes on a program that makes tail calls would meet, or NULL. RELEASE and
 * MACHINE are as in uname(2).
 */
const char *tail_call_bug(const char *release, const char *machine, bool on_subprogram);
