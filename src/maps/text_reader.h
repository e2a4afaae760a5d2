/* A text file, compressed or not, read a line or a JSON object at a time. */
#pragma once

#include <zlib.h>

#include "base/error.h"

/* The limit on a line or an object. */
#define TEXT_READER_MAX_RECORD (64 << 20)

struct text_reader {
	gzFile file;
	const char *name;
	char *buffer;
	size_t size, start, end; /* the buffer's size, and the range that is unread */
	bool at_end;
	size_t line;	  /* the line on which the last record began */
	size_t next_line; /* the line number at START */
	bool in_array;	  /* inside a top-level JSON array */
	bool had_array;
};

/* "-" is standard input. */
int text_reader_open(struct text_reader *input, const char *path, struct error *err);
void text_reader_close(struct text_reader *input);

/* These return 1 and a record that is valid until the next call, or 0 at the end of the file. */
int text_reader_line(struct text_reader *input, char **line, struct error *err);
int text_reader_object(struct text_reader *input, const char **text, size_t *size,
		       struct error *err);

/*
 * After an object that ended its line, this returns the next line if all of it has been read, and
 * otherwise NULL. text_reader_skip_line() then takes it as the next object.
 */
const char *text_reader_peek_line(const struct text_reader *input, size_t *length);
void text_reader_skip_line(struct text_reader *input, size_t length);

/* Puts the file and line before a failure's message. */
#define at_line(input, err, failure) \
	within(err, failure, "%s line %zu", (input)->name, (input)->line)
