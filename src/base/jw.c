#include "base/jw.h"

#include <assert.h>
#include <math.h>

#include "base/text.h"

static void put(struct jw *jw, char c)
{
	putc_unlocked(c, jw->file);
}

static void start_value(struct jw *jw)
{
	if (jw->after_value)
		put(jw, ',');
	jw->after_value = true;
}

static void break_line(struct jw *jw)
{
	if (!jw->pretty)
		return;
	put(jw, '\n');
	for (unsigned int i = 0; i < 4 * jw->depth; i++)
		put(jw, ' ');
}

static void open_container(struct jw *jw, char opener, char closer)
{
	assert(jw->depth < JW_MAX_DEPTH);
	start_value(jw);
	put(jw, opener);
	jw->closers[jw->depth++] = closer;
	jw->after_value = false;
}

void jw_object(struct jw *jw)
{
	open_container(jw, '{', '}');
}

void jw_array(struct jw *jw)
{
	open_container(jw, '[', ']');
}

void jw_end(struct jw *jw)
{
	jw->depth--;
	if (jw->after_value)
		break_line(jw);
	put(jw, jw->closers[jw->depth]);
	jw->after_value = true;
}

static void put_quoted(struct jw *jw, const char *text, size_t size)
{
	static const char special[] = "\"\\\n\t\r", escapes[] = "\"\\ntr";

	put(jw, '"');
	for (size_t i = 0; i < size; i++) {
		unsigned char c = text[i];
		const char *found;
		size_t length;

		if (c >= ' ' && c < 0x7f && c != '"' && c != '\\') {
			put(jw, (char)c);
		} else if (c && (found = strchr(special, c))) {
			fprintf(jw->file, "\\%c", escapes[found - special]);
		} else if ((length = printable_length(text + i, size - i))) {
			fwrite_unlocked(text + i, 1, length, jw->file);
			i += length - 1;
		} else if ((length = utf8_length(text + i, size - i))) {
			/* A control character's last byte is its code. */
			i += length - 1;
			fprintf(jw->file, "\\u%04x", (unsigned char)text[i]);
		} else {
			fputs("\\ufffd", jw->file);
		}
	}
	put(jw, '"');
}

struct jw *jw_key(struct jw *jw, const char *key)
{
	start_value(jw);
	break_line(jw);
	put_quoted(jw, key, strlen(key));
	put(jw, ':');
	if (jw->pretty)
		put(jw, ' ');
	jw->after_value = false;
	return jw;
}

void jw_string_n(struct jw *jw, const char *text, size_t size)
{
	start_value(jw);
	put_quoted(jw, text, size);
}

void jw_string(struct jw *jw, const char *text)
{
	if (text)
		jw_string_n(jw, text, strlen(text));
	else
		jw_null(jw);
}

void jw_raw(struct jw *jw, const char *json, size_t size)
{
	start_value(jw);
	for (size_t i = 0; i < size; i++)
		put(jw, json[i]);
}

/* printf() would take most of a large dump's time. */
static void put_integer(struct jw *jw, bool negative, uint64_t magnitude)
{
	char digits[21];
	size_t start = sizeof(digits);

	do {
		digits[--start] = (char)('0' + magnitude % 10);
	} while (magnitude /= 10);
	if (negative)
		digits[--start] = '-';
	jw_raw(jw, digits + start, sizeof(digits) - start);
}

void jw_u64(struct jw *jw, uint64_t value)
{
	put_integer(jw, false, value);
}

void jw_i64(struct jw *jw, int64_t value)
{
	put_integer(jw, value < 0, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void jw_bool(struct jw *jw, bool value)
{
	jw_raw(jw, value ? "true" : "false", value ? 4 : 5);
}

void jw_null(struct jw *jw)
{
	jw_raw(jw, "null", 4);
}

void jw_double(struct jw *jw, double value, int decimals)
{
	if (!isfinite(value)) {
		jw_null(jw);
		return;
	}
	start_value(jw);
	fprintf(jw->file, "%.*f", decimals, value);
}

void jw_hex_bytes(struct jw *jw, const void *data, size_t size)
{
	static const char digits[] = "0123456789abcdef";
	const unsigned char *bytes = data;
	char chunk[64 * sizeof("\"0x00\"")];
	size_t used = 0;

	start_value(jw);
	put(jw, '[');
	for (size_t i = 0; i < size; i++) {
		bool last = i + 1 == size;

		memcpy(chunk + used, (char[]){ '"', '0', 'x', 0, 0, '"', ',' }, 7);
		chunk[used + 3] = digits[bytes[i] >> 4];
		chunk[used + 4] = digits[bytes[i] & 15];
		used += 7;
		if (last || used == sizeof(chunk)) {
			fwrite_unlocked(chunk, 1, used - last, jw->file);
			used = 0;
		}
	}
	put(jw, ']');
}

void jw_newline(struct jw *jw)
{
	put(jw, '\n');
	jw->after_value = false;
}
