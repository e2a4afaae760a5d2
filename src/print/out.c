#include "print/out.h"

#include <stdarg.h>

#include "base/alloc.h"
#include "base/cleanup.h"
#include "base/text.h"

void out_open(struct out *out, bool json, bool pretty, bool human)
{
	static char buffer[1 << 16];

	*out = (struct out){ .jw = { stdout, pretty }, .json = json, .human = human };
	setvbuf(stdout, buffer, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, sizeof(buffer));
}

/* A failure halfway becomes the last element of the array, or members of the object. */
static void error_as_json(struct jw *jw, const struct error *err)
{
	if (jw->after_key)
		jw_null(jw);
	while (jw->depth > 1)
		jw_end(jw);
	if (jw->depth == 0 || jw->closers[0] == ']')
		jw_object(jw);
	jw_string(jw_key(jw, "error"), err->message);
	jw_string(jw_key(jw, "hint"), *err->hint ? err->hint : NULL);
	if (*err->detail)
		jw_string(jw_key(jw, "log"), err->detail);
	while (jw->depth)
		jw_end(jw);
}

void out_end_document(struct out *out, const struct error *err)
{
	struct jw *jw = &out->jw;
	bool complete = !out->lines && (out->printed || (jw->after_value && !jw->depth));

	if (out->json && err && !complete)
		error_as_json(jw, err);
	else if (out->json && !complete && !out->lines)
		jw_null(jw);
	/* Plain output goes through the writer too, where it looks like JSON. */
	jw_flush(jw);
	if (jw->after_value)
		jw_newline(jw);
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
	jw_flush(&out->jw);
	if (fflush(out->jw.file) || ferror(out->jw.file))
		return fail_sys(err, -errno, "cannot write to standard output");
	return 0;
}

void out_start_lines(struct out *out)
{
	out->lines = true;
	out->jw.pretty = false;
}

int out_end_line(struct out *out, struct error *err)
{
	if (out->json)
		jw_newline(&out->jw);
	out->printed = true;
	return out_flush(out, err);
}

static struct jw *keyed(struct out *out, const char *key)
{
	return key && *key ? jw_key(&out->jw, key) : &out->jw;
}

void out_object(struct out *out, const char *key)
{
	if (out->json)
		jw_object(keyed(out, key));
}

void out_array(struct out *out, const char *key)
{
	if (out->json)
		jw_array(keyed(out, key));
}

void out_end(struct out *out)
{
	if (out->json)
		jw_end(&out->jw);
}

void out_u64(struct out *out, const char *key, const char *format, uint64_t value)
{
	if (out->json && key)
		jw_u64(keyed(out, key), value);
	else if (!out->json && format)
		fprintf(out->jw.file, format, (unsigned long long)value);
}

void out_string(struct out *out, const char *key, const char *format, const char *value)
{
	if (out->json && key) {
		jw_string(keyed(out, key), value);
	} else if (!out->json && format) {
		auto_free char *safe = text_safe(value);

		fprintf(out->jw.file, format, safe);
	}
}

void out_bool(struct out *out, const char *key, const char *text, bool value)
{
	if (out->json && key)
		jw_bool(keyed(out, key), value);
	else if (!out->json && text && value)
		fputs(text, out->jw.file);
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

void out_type(struct out *out, const char *name, unsigned int number)
{
	out_named(out, "type", name ? "" : "type ", name, number);
}

void out_text(struct out *out, const char *format, ...)
{
	va_list args;

	if (out->json)
		return;
	va_start(args, format);
	vfprintf(out->jw.file, format, args);
	va_end(args);
}
