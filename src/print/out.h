/*
 * Prints a command's results, as plain text or as JSON.
 *
 * A command names each field once, with its JSON key and its plain format, and struct out prints
 * the form that the user asked for. A NULL key or format leaves the field out of that form. An
 * empty key makes an element of an array. out_object(), out_array() and out_end() affect only JSON.
 *
 * Call out_open() first, then the functions for fields, and out_finish() last, after a failure too.
 * out_finish() completes the JSON document, and reports the error. The caller owns the struct and
 * the strings that it passes.
 *
 * table.h and deferred_output.h print through a struct out. screen.h and screen_list.h draw on the
 * terminal, and call_tree.h writes folded stacks, flame graphs and pprof files.
 */
#pragma once

#include "base/error.h"
#include "base/json_writer.h"
#include "base/log.h"

struct out {
	struct json_writer writer; /* on stdout */
	bool json;
	bool human;
	bool as_bpftool; /* we run under that name, so an error has no hint in JSON */
	bool lines;	 /* the JSON is a stream of documents */
	bool printed;	 /* a document has been ended */
};

void out_open(struct out *out, bool json, bool pretty, bool human);

/* Ends the output of a command that succeeded (ERR is NULL) or failed. */
void out_finish(struct out *out, const struct error *err);

/* The same, with nothing on stderr. */
void out_end_document(struct out *out, const struct error *err);

/* Flushes the output. Fails if this write or an earlier one failed. */
int out_flush(struct out *out, struct error *err);

/*
 * out_start_lines() switches JSON output to JSON Lines. out_end_line() ends one record and flushes,
 * in plain output too.
 */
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

/* Prints a type's NAME, or its NUMBER if NAME is NULL because the type is too new for us. */
void out_named(struct out *out, const char *key, const char *label, const char *name,
	       unsigned int number);

/* Prints only in plain output, and escapes nothing. Use out_string() for untrusted strings. */
void out_text(struct out *out, const char *format, ...) printf_like(2);
