/*
 * Input files that are read more than once, or not from start to end. A pipe allows neither, so it
 * is copied into memory first.
 */
#pragma once

#include "base/error.h"

/* Checks that PATH can be read, and copies it if it is a pipe. "-" is standard input. */
int input_keep(const char *path, struct error *err);

/* The path to open: that of the copy if there is one, and otherwise PATH itself. */
const char *input_path(const char *path);

/* Drops the copies, at the end of a command. */
void inputs_forget(void);
