#include "base/json_writer.h"

#include <assert.h>
#include <math.h>

#include "base/text.h"

#define LONGEST_PLAIN_KEY 255

void jw_flush(struct jw *jw)
{
	fwrite_unlocked(jw->buffer, 1, jw->used, jw->file);
	jw->used = 0;
}

/* Room for SIZE bytes, which is far less than the buffer. The caller adds what it uses. */
static inline char *room(struct jw *jw, size_t size)
{
	if (jw->used + size > sizeof(jw->buffer))
		jw_flush(jw);
	return jw->buffer + jw->used;
}

static inline void put(struct jw *jw, char c)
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

/* Most names and numbers have a few bytes, for which two moves beat a call. */
static inline void copy_short(char *to, const char *from, size_t size)
{
	if (size >= 8 && size <= 16) {
		memcpy(to, from, 8);
		memcpy(to + size - 8, from + size - 8, 8);
	} else if (size >= 4 && size < 8) {
		memcpy(to, from, 4);
		memcpy(to + size - 4, from + size - 4, 4);
	} else {
		memcpy(to, from, size);
	}
}

static inline void start_value(struct jw *jw)
{
	if (jw->after_value)
		put(jw, ',');
	jw->after_key = false;
}

static inline void end_value(struct jw *jw)
{
	jw->after_value = true;
	if (!jw->depth)
		jw_flush(jw);
}

static inline void break_line(struct jw *jw)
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
	jw->after_key = true;
	return jw;
}

size_t jw_plain_length(const char *key)
{
	size_t length = 0;

	while (stands_for_itself(key[length]))
		length++;
	return key[length] || length > LONGEST_PLAIN_KEY ? 0 : length;
}

struct jw *jw_plain_key(struct jw *jw, const char *key, size_t length)
{
	char *at;

	start_value(jw);
	break_line(jw);
	at = room(jw, length + 4);
	*at++ = '"';
	copy_short(at, key, length);
	memcpy(at + length, (char[]){ '"', ':', ' ' }, 3);
	jw->used += length + 3 + jw->pretty;
	jw->after_value = false;
	jw->after_key = true;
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
#define TENS(digit)                                                                         \
	#digit "0" #digit "1" #digit "2" #digit "3" #digit "4" #digit "5" #digit "6" #digit \
	       "7" #digit "8" #digit "9"
	static const char pairs[] =
		TENS(0) TENS(1) TENS(2) TENS(3) TENS(4) TENS(5) TENS(6) TENS(7) TENS(8) TENS(9);
	size_t length = 1;
	char *at;

	for (uint64_t limit = 10; length < 20 && magnitude >= limit; limit *= 10)
		length++;
	start_value(jw);
	at = room(jw, 1 + length);
	*at = '-';
	at += negative + length;
	jw->used += negative + length;
	for (; magnitude >= 100; magnitude /= 100)
		memcpy(at -= 2, pairs + 2 * (magnitude % 100), 2);
	if (magnitude >= 10)
		memcpy(at - 2, pairs + 2 * magnitude, 2);
	else
		at[-1] = (char)('0' + magnitude);
	end_value(jw);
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

void jw_optional(struct jw *jw, bool known, uint64_t value)
{
	if (known)
		jw_u64(jw, value);
	else
		jw_null(jw);
}
