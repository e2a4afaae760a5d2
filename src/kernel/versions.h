/*
 * The Linux versions that added map types, program types, attach types and helpers after 5.10. The
 * kernel returns only EINVAL for one that it does not know, so these functions check whether a
 * missing feature caused a failure.
 */
#pragma once

#include <stdint.h>

#include "base/error.h"

/*
 * Each function fails, naming the feature and its version, if this kernel lacks the feature.
 * Otherwise it returns 0.
 */
int kernel_check_map_type(uint32_t type, struct error *err);
int kernel_check_prog_type(uint32_t type, struct error *err);
int kernel_check_attach_type(uint32_t type, struct error *err);

/* The same for a helper that the verifier's LOG says it does not know. */
int kernel_check_helper(const char *log, struct error *err);

/* A version as one number. Use it only for what the kernel cannot be asked, such as a bug. */
#define LINUX(major, minor, patch) ((major) * 1000000L + (minor) * 1000L + (patch))

/* RELEASE is as in uname(2). */
long kernel_version_parse(const char *release);
long kernel_version(void);
