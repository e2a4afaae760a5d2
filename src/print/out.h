/*
 * Where results go. A command names each field once, with its JSON key and its plain format, and
 * this prints whichever the user asked for. A NULL key or format leaves the field out of that form.
 * An empty key makes an element of an array.
 */
#pragma once

#include "base/error.h"
#include "base/json_writer.h"
#include "base/log.h"

struct out {
	struct json_writer writer; /* on stdout */
	bool json;
	bool human;
	bool lines;   /* the JSON is a stream of documents */
	bool printed; /* a document has been ended */
};

void out_open(struct out *out, bool json, bool pretty, bool human);

/* Ends the output of a command that succeeded (ERR is NULL) or failed. */
void out_finish(struct out *out, const struct error *err);

/* The same, with nothing on stderr. */
void out_end_document(struct out *out, const struct error *err);

/* Returns a failure to write, now or earlier. */
int out_flush(struct out *out, struct error *err);

/* From here on the JSON is JSON Lines. out_end_line() ends each, in either form, and flushes. */
void out_start_lines(struct out *out);
int out_end_line(struct out *out, struct error *err);

void out_object(struct out *out, const char *key);
void out_array(struct out *out, const char *key);
void out_end(struct out *out);

/* FORMAT takes an unsigned long long. */
void out_u64(struct out *out, const char *key, const char *format, uint64_t value);
void out_string(struct out *out, const char *key, const char *format, const char *value);

/* FORMAT takes a double. JSON has DECIMALS places, and null for NAN. */
void out_real(struct out *out, const char *key, const char *format, double value, int decimals);

/* Plain output has TEXT if VALUE is true. */
void out_bool(struct out *out, const char *key, const char *text, bool value);

/* A type's name, or its number if it is newer than our libbpf. */
void out_named(struct out *out, const char *key, const char *label, const char *name,
	       unsigned int number);
void out_type(struct out *out, const char *name, unsigned int number);

/* Plain output only. The arguments must be ours, or else passed through out_string(). */
void out_text(struct out *out, const char *format, ...) printf_like(2);
