#include "print/out.h"

#include <stdarg.h>

#include "base/cleanup.h"
#include "base/text.h"

void out_open(struct out *out, bool json, bool pretty, bool human)
{
	static char buffer[1 << 16];

	*out = (struct out){ .writer = { .file = stdout, .pretty = pretty },
			     .json = json,
			     .human = human };
	setvbuf(stdout, buffer, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, sizeof(buffer));
}

/*
 * Writes an error into a partly written document. It becomes the last element of a top-level array,
 * or extra members of a top-level object.
 */
static void error_as_json(struct json_writer *writer, const struct error *err, bool with_hint)
{
	if (writer->after_key)
		json_write_null(writer);
	while (writer->depth > 1)
		json_write_end(writer);
	if (writer->depth == 0 || writer->closers[0] == ']')
		json_write_object(writer);
	json_write_string(json_write_key(writer, "error"), err->message);
	if (with_hint)
		json_write_string(json_write_key(writer, "hint"), *err->hint ? err->hint : NULL);
	if (*err->detail)
		json_write_string(json_write_key(writer, "log"), err->detail);
	while (writer->depth)
		json_write_end(writer);
}

void out_end_document(struct out *out, const struct error *err)
{
	struct json_writer *writer = &out->writer;
	bool complete = !out->lines && (out->printed || (writer->after_value && !writer->depth));

	if (out->json && err && !complete)
		error_as_json(writer, err, !out->as_bpftool);
	else if (out->json && !complete && !out->lines)
		json_write_null(writer);
	/* Plain output goes through the writer too, where it looks like JSON. */
	json_write_flush(writer);
	if (writer->after_value)
		json_write_newline(writer);
	out->printed = true;
}

void out_finish(struct out *out, const struct error *err)
{
	out_end_document(out, err);
	if (err)
		log_error(err);
}

int out_flush(struct out *out, struct error *err)
{
	json_write_flush(&out->writer);
	if (fflush(out->writer.file) || ferror(out->writer.file))
		return fail_sys(err, -errno, "cannot write to standard output");
	return 0;
}

void out_start_lines(struct out *out)
{
	out->lines = true;
	out->writer.pretty = false;
}

int out_end_line(struct out *out, struct error *err)
{
	if (out->json)
		json_write_newline(&out->writer);
	out->printed = true;
	return out_flush(out, err);
}

static struct json_writer *keyed(struct out *out, const char *key)
{
	return key && *key ? json_write_key(&out->writer, key) : &out->writer;
}

void out_object(struct out *out, const char *key)
{
	if (out->json)
		json_write_object(keyed(out, key));
}

void out_array(struct out *out, const char *key)
{
	if (out->json)
		json_write_array(keyed(out, key));
}

void out_end(struct out *out)
{
	if (out->json)
		json_write_end(&out->writer);
}

void out_u64(struct out *out, const char *key, const char *format, uint64_t value)
{
	if (out->json && key)
		json_write_u64(keyed(out, key), value);
	else if (!out->json && format)
		fprintf(out->writer.file, format, (unsigned long long)value);
}

void out_real(struct out *out, const char *key, const char *format, double value, int decimals)
{
	if (out->json && key)
		json_write_double(keyed(out, key), value, decimals);
	else if (!out->json && format)
		fprintf(out->writer.file, format, value);
}

void out_string(struct out *out, const char *key, const char *format, const char *value)
{
	if (out->json && key) {
		json_write_string(keyed(out, key), value);
	} else if (!out->json && format) {
		auto_free char *safe = text_safe(value);

		fprintf(out->writer.file, format, safe);
	}
}

void out_bool(struct out *out, const char *key, const char *text, bool value)
{
	if (out->json && key)
		json_write_bool(keyed(out, key), value);
	else if (!out->json && text && value)
		fputs(text, out->writer.file);
}

void out_named(struct out *out, const char *key, const char *label, const char *name,
	       unsigned int number)
{
	out_text(out, "%s", label);
	if (name)
		out_string(out, key, "%s  ", name);
	else
		out_u64(out, key, "%llu  ", number);
}

void out_text(struct out *out, const char *format, ...)
{
	va_list args;

	if (out->json)
		return;
	va_start(args, format);
	vfprintf(out->writer.file, format, args);
	va_end(args);
}
