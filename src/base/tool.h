/*
 * Running an external program on in-memory files (memfd). Such files have no name in a directory,
 * and are not left behind if we are killed.
 */
#pragma once

#include "base/file.h"

/* A file that has no name but /proc/self/fd/N, and that programs we run do not inherit. */
int memory_file(const void *data, size_t size, struct error *err);

/* Returns the /proc/self/fd path of FD. The caller frees it. */
char *memory_file_path(int fd);

/*
 * Runs ARGV to its end, with INPUT (or nothing, if negative) as its stdin and with our stderr.
 * It inherits the descriptors in SHARED, which ends with -1.
 * Returns a file in memory with its stdout, or -ECHILD if it failed.
 */
int tool_run(char *const *argv, int input, const int *shared, struct error *err);
