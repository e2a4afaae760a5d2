/* Reading a small file into memory, and writing a file atomically. */
#pragma once

#include <limits.h>
#include <stdio.h>
#include <sys/types.h>

#include "base/error.h"

struct blob {
	char *data; /* followed by a NUL */
	size_t size;
};

void blob_done(struct blob *blob);

/* Reads PATH, or stdin for "-". More than LIMIT bytes is an error. */
int file_read(const char *path, size_t limit, struct blob *blob, struct error *err);

/* The first line of a file in sysfs or procfs, or NULL. The caller frees it. */
char *file_line(const char *path_format, ...) printf_like(1);

/*
 * A file that is being written. It has no name until it is committed, so the old file is unchanged
 * if the command fails or is killed. A file that is replaced keeps its owner and mode. A device or
 * a pipe is written directly.
 *
 * If the path refers to our standard output, the file gets exclusive use of it. Everything else
 * that the command prints then goes to standard error, until stdout_restore() is called.
 */
struct new_file {
	FILE *stream;
	const char *path;
	bool direct;
	bool kept_mode;		  /* it has the mode of the file that it replaces */
	char temporary[PATH_MAX]; /* its temporary name, or empty */
};

int new_file_open(struct new_file *file, const char *path, mode_t mode, struct error *err);
int new_file_commit(struct new_file *file, struct error *err);

/* Discards the file unless it was committed. */
void new_file_close(struct new_file *file);

void stdout_restore(void);
