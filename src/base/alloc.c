#include "base/alloc.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void *must(void *allocated)
{
	if (!allocated) {
		fputs("Error: out of memory\n", stderr);
		_exit(EXIT_FAILURE);
	}
	return allocated;
}

void *xcalloc(size_t count, size_t size)
{
	return must(calloc(count ?: 1, size ?: 1));
}

void *xmemdup(const void *data, size_t size)
{
	void *copy = xcalloc(1, size);

	return size ? memcpy(copy, data, size) : copy;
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

void *vec_extend(void *at, size_t *len, size_t *cap, size_t size, size_t count)
{
	char *storage;

	memcpy(&storage, at, sizeof(storage));
	if (!storage || *len + count > *cap) {
		*cap = 2 * *cap + count + 4;
		storage = must(reallocarray(storage, *cap, size));
		memcpy(at, &storage, sizeof(storage));
	}
	*len += count;
	return memset(storage + (*len - count) * size, 0, count * size);
}

void vec_free(void *vec)
{
	VEC(char) any;

	memcpy(&any, vec, sizeof(any));
	free(any.at);
	memset(vec, 0, sizeof(any));
}
