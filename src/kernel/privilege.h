/* Our capabilities, and errors that name the ones that are missing. */
#pragma once

#include <linux/capability.h>

#include "base/error.h"

/* True if it is in our effective set. */
bool have_capability(int capability);

/* True if the kernel lets us find BPF objects by id, which needs CAP_SYS_ADMIN. */
bool have_privilege(void);

/* Like fail_sys(), for the bpf system call: if we lack privilege, it says that. */
#define fail_bpf(err, code, ...) explain_privilege(err, fail_sys(err, code, __VA_ARGS__))
int explain_privilege(struct error *err, int code);

/* For a failure to sample: if capabilities are missing, the hint names all of them at once. */
int explain_sampling_privilege(struct error *err, int code);
