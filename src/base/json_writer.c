#include "base/json_writer.h"

#include <assert.h>
#include <math.h>

#include "base/text.h"

#define LONGEST_PLAIN_KEY 255

void json_write_flush(struct json_writer *writer)
{
	fwrite_unlocked(writer->buffer, 1, writer->used, writer->file);
	writer->used = 0;
}

/*
 * Returns buffer space for SIZE bytes, flushing first if necessary. SIZE must fit in the buffer.
 * The caller adds the number of bytes that it writes to writer->used.
 */
static inline char *reserve(struct json_writer *writer, size_t size)
{
	if (writer->used + size > sizeof(writer->buffer))
		json_write_flush(writer);
	return writer->buffer + writer->used;
}

static inline void put(struct json_writer *writer, char c)
{
	*reserve(writer, 1) = c;
	writer->used++;
}

static void put_many(struct json_writer *writer, const char *text, size_t size)
{
	if (size > sizeof(writer->buffer)) {
		json_write_flush(writer);
		fwrite_unlocked(text, 1, size, writer->file);
		return;
	}
	memcpy(reserve(writer, size), text, size);
	writer->used += size;
}

/* Most keys are short. For those, two overlapping moves are faster than calling memcpy(). */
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

static inline void start_value(struct json_writer *writer)
{
	if (writer->after_value)
		put(writer, ',');
	writer->after_key = false;
}

static inline void end_value(struct json_writer *writer)
{
	writer->after_value = true;
	if (!writer->depth)
		json_write_flush(writer);
}

static inline void break_line(struct json_writer *writer)
{
	size_t size = 1 + 4 * writer->depth;

	if (!writer->pretty)
		return;
	*(char *)memset(reserve(writer, size), ' ', size) = '\n';
	writer->used += size;
}

static void open_container(struct json_writer *writer, char opener, char closer)
{
	assert(writer->depth < JSON_WRITER_MAX_DEPTH);
	start_value(writer);
	put(writer, opener);
	writer->closers[writer->depth++] = closer;
	writer->after_value = false;
}

void json_write_object(struct json_writer *writer)
{
	open_container(writer, '{', '}');
}

void json_write_array(struct json_writer *writer)
{
	open_container(writer, '[', ']');
}

void json_write_end(struct json_writer *writer)
{
	writer->depth--;
	if (writer->after_value)
		break_line(writer);
	put(writer, writer->closers[writer->depth]);
	end_value(writer);
}

static bool is_plain_ascii(unsigned char c)
{
	return c >= ' ' && c < 0x7f && c != '"' && c != '\\';
}

/* Writes the character that starts TEXT, and returns its length. */
static size_t put_special_char(struct json_writer *writer, const char *text, size_t size)
{
	static const char special[] = "\"\\\n\t\r", escapes[] = "\"\\ntr";
	const char *found = *text ? strchr(special, *text) : NULL;
	size_t length = utf8_length(text, size);

	if (found)
		put_many(writer, (char[]){ '\\', escapes[found - special] }, 2);
	else if (printable_length(text, size))
		put_many(writer, text, length);
	else /* A control character's last byte is its code. */
		writer->used += snprintf(reserve(writer, 8), 8, "\\u%04x",
					 length ? (unsigned char)text[length - 1] : 0xfffd);
	return length ?: 1;
}

static void put_quoted(struct json_writer *writer, const char *text, size_t size)
{
	put(writer, '"');
	while (size) {
		size_t length = 0;

		while (length < size && is_plain_ascii(text[length]))
			length++;
		if (length)
			put_many(writer, text, length);
		else
			length = put_special_char(writer, text, size);
		text += length;
		size -= length;
	}
	put(writer, '"');
}

struct json_writer *json_write_key(struct json_writer *writer, const char *key)
{
	start_value(writer);
	break_line(writer);
	put_quoted(writer, key, strlen(key));
	put(writer, ':');
	if (writer->pretty)
		put(writer, ' ');
	writer->after_value = false;
	writer->after_key = true;
	return writer;
}

size_t json_write_plain_length(const char *key)
{
	size_t length = 0;

	while (is_plain_ascii(key[length]))
		length++;
	return key[length] || length > LONGEST_PLAIN_KEY ? 0 : length;
}

struct json_writer *json_write_plain_key(struct json_writer *writer, const char *key, size_t length)
{
	char *at;

	start_value(writer);
	break_line(writer);
	at = reserve(writer, length + 4);
	*at++ = '"';
	copy_short(at, key, length);
	memcpy(at + length, (char[]){ '"', ':', ' ' }, 3);
	writer->used += length + 3 + writer->pretty;
	writer->after_value = false;
	writer->after_key = true;
	return writer;
}

void json_write_string_n(struct json_writer *writer, const char *text, size_t size)
{
	start_value(writer);
	put_quoted(writer, text, size);
	end_value(writer);
}

void json_write_string(struct json_writer *writer, const char *text)
{
	if (text)
		json_write_string_n(writer, text, strlen(text));
	else
		json_write_null(writer);
}

void json_write_raw(struct json_writer *writer, const char *json, size_t size)
{
	start_value(writer);
	put_many(writer, json, size);
	end_value(writer);
}

/* printf() would take most of a large dump's time. */
static void put_integer(struct json_writer *writer, bool negative, uint64_t magnitude)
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
	start_value(writer);
	at = reserve(writer, 1 + length);
	*at = '-';
	at += negative + length;
	writer->used += negative + length;
	for (; magnitude >= 100; magnitude /= 100)
		memcpy(at -= 2, pairs + 2 * (magnitude % 100), 2);
	if (magnitude >= 10)
		memcpy(at - 2, pairs + 2 * magnitude, 2);
	else
		at[-1] = (char)('0' + magnitude);
	end_value(writer);
}

void json_write_u64(struct json_writer *writer, uint64_t value)
{
	put_integer(writer, false, value);
}

void json_write_i64(struct json_writer *writer, int64_t value)
{
	put_integer(writer, value < 0, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void json_write_bool(struct json_writer *writer, bool value)
{
	json_write_raw(writer, value ? "true" : "false", value ? 4 : 5);
}

void json_write_null(struct json_writer *writer)
{
	json_write_raw(writer, "null", 4);
}

void json_write_double(struct json_writer *writer, double value, int decimals)
{
	char text[400];

	/* Most such numbers are counts, and printing a double is slow. */
	if (!decimals && value >= 0 && value < 0x1p53 && value == floor(value))
		json_write_u64(writer, (uint64_t)value);
	else if (isfinite(value))
		json_write_raw(writer, text, snprintf(text, sizeof(text), "%.*f", decimals, value));
	else
		json_write_null(writer);
}

void json_write_hex_bytes(struct json_writer *writer, const void *data, size_t size)
{
	static const char digits[] = "0123456789abcdef", element[8] = "\"0x00\",";
	const size_t length = sizeof(element) - 1, chunk = 256;
	const unsigned char *bytes = data;

	json_write_array(writer);
	for (size_t done = 0; done < size; done += chunk) {
		size_t count = size - done < chunk ? size - done : chunk;
		char *at = reserve(writer, count * length + 1);

		for (size_t i = 0; i < count; i++, at += length) {
			unsigned char byte = bytes[done + i];

			memcpy(at, element, sizeof(element));
			at[3] = digits[byte >> 4];
			at[4] = digits[byte & 15];
		}
		writer->used += count * length;
	}
	/* Remove the trailing comma. */
	writer->used -= size > 0;
	writer->after_value = size > 0;
	json_write_end(writer);
}

void json_write_newline(struct json_writer *writer)
{
	putc_unlocked('\n', writer->file);
	writer->after_value = false;
}

void json_write_optional(struct json_writer *writer, bool known, uint64_t value)
{
	if (known)
		json_write_u64(writer, value);
	else
		json_write_null(writer);
}
