#include "base/jw.h"

#include <assert.h>
#include <math.h>

#include "base/text.h"

void jw_flush(struct jw *jw)
{
	fwrite_unlocked(jw->buffer, 1, jw->used, jw->file);
	jw->used = 0;
}

/* Room for SIZE bytes, which is far less than the buffer. The caller adds what it uses. */
static char *room(struct jw *jw, size_t size)
{
	if (jw->used + size > sizeof(jw->buffer))
		jw_flush(jw);
	return jw->buffer + jw->used;
}

static void put(struct jw *jw, char c)
{
	*room(jw, 1) = c;
	jw->used++;
}

static void put_many(struct jw *jw, const char *text, size_t size)
{
	if (size > sizeof(jw->buffer)) {
		jw_flush(jw);
		fwrite_unlocked(text, 1, size, jw->file);
		return;
	}
	memcpy(room(jw, size), text, size);
	jw->used += size;
}

static void start_value(struct jw *jw)
{
	if (jw->after_value)
		put(jw, ',');
}

static void end_value(struct jw *jw)
{
	jw->after_value = true;
	if (!jw->depth)
		jw_flush(jw);
}

static void break_line(struct jw *jw)
{
	size_t size = 1 + 4 * jw->depth;

	if (!jw->pretty)
		return;
	*(char *)memset(room(jw, size), ' ', size) = '\n';
	jw->used += size;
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
	end_value(jw);
}

static bool stands_for_itself(unsigned char c)
{
	return c >= ' ' && c < 0x7f && c != '"' && c != '\\';
}

/* Writes the character that starts TEXT, and returns its length. */
static size_t put_unusual(struct jw *jw, const char *text, size_t size)
{
	static const char special[] = "\"\\\n\t\r", escapes[] = "\"\\ntr";
	const char *found = *text ? strchr(special, *text) : NULL;
	size_t length = utf8_length(text, size);

	if (found)
		put_many(jw, (char[]){ '\\', escapes[found - special] }, 2);
	else if (printable_length(text, size))
		put_many(jw, text, length);
	else /* A control character's last byte is its code. */
		jw->used += snprintf(room(jw, 8), 8, "\\u%04x",
				     length ? (unsigned char)text[length - 1] : 0xfffd);
	return length ?: 1;
}

static void put_quoted(struct jw *jw, const char *text, size_t size)
{
	put(jw, '"');
	while (size) {
		size_t length = 0;

		while (length < size && stands_for_itself(text[length]))
			length++;
		if (length)
			put_many(jw, text, length);
		else
			length = put_unusual(jw, text, size);
		text += length;
		size -= length;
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
	end_value(jw);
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
	put_many(jw, json, size);
	end_value(jw);
}

/* printf() would take most of a large dump's time. */
static void put_integer(struct jw *jw, bool negative, uint64_t magnitude)
{
	char digits[21];
	size_t start = sizeof(digits);

	for (; magnitude >= 100; magnitude /= 100) {
		unsigned int pair = magnitude % 100;

		digits[--start] = (char)('0' + pair % 10);
		digits[--start] = (char)('0' + pair / 10);
	}
	digits[--start] = (char)('0' + magnitude % 10);
	if (magnitude >= 10)
		digits[--start] = (char)('0' + magnitude / 10);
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
	char text[400];

	if (isfinite(value))
		jw_raw(jw, text, snprintf(text, sizeof(text), "%.*f", decimals, value));
	else
		jw_null(jw);
}

void jw_hex_bytes(struct jw *jw, const void *data, size_t size)
{
	static const char digits[] = "0123456789abcdef", element[8] = "\"0x00\",";
	const size_t length = sizeof(element) - 1, chunk = 256;
	const unsigned char *bytes = data;

	jw_array(jw);
	for (size_t done = 0; done < size; done += chunk) {
		size_t count = size - done < chunk ? size - done : chunk;
		char *at = room(jw, count * length + 1);

		for (size_t i = 0; i < count; i++, at += length) {
			unsigned char byte = bytes[done + i];

			memcpy(at, element, sizeof(element));
			at[3] = digits[byte >> 4];
			at[4] = digits[byte & 15];
		}
		jw->used += count * length;
	}
	/* The last comma goes. */
	jw->used -= size > 0;
	jw->after_value = size > 0;
	jw_end(jw);
}

void jw_newline(struct jw *jw)
{
	putc_unlocked('\n', jw->file);
	jw->after_value = false;
}
