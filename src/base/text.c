#include "base/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <sys/param.h>

#include "base/cleanup.h"

#define NEAR_MAX_LENGTH 64

bool ends_with(const char *text, const char *suffix)
{
	size_t length = strlen(text), tail = strlen(suffix);

	return length >= tail && streq(text + length - tail, suffix);
}

bool is_one_of(const char *word, const char *const *words)
{
	while (*words && !streq(word, *words))
		words++;
	return *words;
}

void text_append(char *buffer, size_t size, const char *format, ...)
{
	size_t used = strlen(buffer);
	va_list args;

	va_start(args, format);
	vsnprintf(buffer + used, size - used, format, args);
	va_end(args);
}

void text_prepend(char *buffer, size_t size, const char *format, va_list args)
{
	auto_free char *rest = must(strdup(buffer));

	vsnprintf(buffer, size, format, args);
	text_append(buffer, size, "%s", rest);
}

void text_list(char *buffer, size_t size, const char *item)
{
	const char *comma = *buffer ? ", " : "";
	bool fits = strlen(buffer) + strlen(item) + sizeof(", , ...") <= size;

	if (!ends_with(buffer, "..."))
		text_append(buffer, size, "%s%s", comma, fits ? item : "...");
}

size_t utf8_length(const char *text, size_t size)
{
	static const unsigned int lowest[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	unsigned int lead = (unsigned char)text[0];
	size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
	unsigned int code = lead & (0x7fU >> length);

	if (lead < 0x80)
		return 1;
	if (lead < 0xc0 || lead > 0xf4 || length > size)
		return 0;
	for (size_t i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text[i] & 0x3f);
	}
	if (code < lowest[length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
		return 0;
	return length;
}

size_t utf8_count(const char *text)
{
	size_t count = 0;

	for (; *text; text++)
		count += (*text & 0xc0) != 0x80;
	return count;
}

size_t printable_length(const char *text, size_t size)
{
	const unsigned char *byte = (const unsigned char *)text;
	size_t length = utf8_length(text, size);
	bool c1_control = length == 2 && byte[0] == 0xc2 && byte[1] < 0xa0;

	return byte[0] < 0x20 || byte[0] == 0x7f || c1_control ? 0 : length;
}

void text_put_safely(FILE *file, const char *text, const char *keep)
{
	for (size_t left = strlen(text); left;) {
		size_t length = strchr(keep, *text) ? 1 : printable_length(text, left);

		if (length)
			fwrite_unlocked(text, 1, length, file);
		else
			fprintf(file, "\\x%02x", (unsigned char)*text);
		text += length ?: 1;
		left -= length ?: 1;
	}
}

char *text_safe(const char *text)
{
	size_t size = 0;
	char *safe;
	FILE *file;

	while (text[size] >= ' ' && text[size] < 0x7f)
		size++;
	if (!text[size])
		return must(strdup(text));
	file = must(open_memstream(&safe, &size));
	text_put_safely(file, text, "\t");
	fclose(file);
	for (char *tab = safe; (tab = strchr(tab, '\t'));)
		*tab = ' ';
	return safe;
}

char *text_safe_format(const char *format, va_list args)
{
	char text[1024];

	vsnprintf(text, sizeof(text), format, args);
	return text_safe(text);
}

/* Levenshtein's distance, blind to letter case. Both lengths are at most NEAR_MAX_LENGTH. */
static size_t edit_distance(const char *a, const char *b)
{
	size_t row[NEAR_MAX_LENGTH + 1];
	size_t length = strlen(b);

	for (size_t j = 0; j <= NEAR_MAX_LENGTH; j++)
		row[j] = j;
	for (; *a; a++) {
		size_t diagonal = row[0]++;

		for (size_t j = 1; j <= length; j++) {
			bool same = tolower((unsigned char)*a) == tolower((unsigned char)b[j - 1]);
			size_t best = MIN(diagonal + !same, MIN(row[j], row[j - 1]) + 1);

			diagonal = row[j];
			row[j] = best;
		}
	}
	return row[length];
}

static bool listed(const char *list, const char *name)
{
	size_t length = strlen(name);

	for (const char *at = list; (at = strstr(at, name)); at++)
		if ((at == list || at[-1] == ' ') && (!at[length] || at[length] == ','))
			return true;
	return false;
}

void near_names_consider(struct near_names *near, const char *name)
{
	size_t length = strlen(near->word);
	size_t limit = 1 + length / 3;
	size_t distance;

	if (!*name || length > NEAR_MAX_LENGTH || strlen(name) > NEAR_MAX_LENGTH)
		return;
	distance = edit_distance(near->word, name);
	if (length >= 3 && strcasestr(name, near->word))
		distance = MIN(distance, limit);
	if (distance > limit || (*near->list && distance > near->distance))
		return;
	if (distance < near->distance)
		*near->list = '\0';
	near->distance = distance;
	if (!listed(near->list, name))
		TEXT_LIST(near->list, name);
}

char *xasprintf(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		text = NULL;
	va_end(args);
	return must(text);
}

char *text_trimmed(const char *text)
{
	size_t length;

	text += strspn(text, " \t");
	for (length = strlen(text); length && strchr(" \t\r", text[length - 1]);)
		length--;
	return must(strndup(text, length));
}
