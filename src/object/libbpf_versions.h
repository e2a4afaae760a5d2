/*
 * The section names that libbpf learnt after 1.1. An older libbpf ignores such a section or fails
 * without saying why, so these functions check whether one caused a failure. Each fails, naming the
 * section and the version that it needs, if the libbpf in use is too old. Otherwise it returns 0.
 */
#pragma once

#include "base/error.h"

/* SECTION is a program's. */
int libbpf_check_prog_section(const char *section, struct error *err);

/* Checks the sections of the object at PATH that hold data. */
int libbpf_check_data_sections(const char *path, struct error *err);
