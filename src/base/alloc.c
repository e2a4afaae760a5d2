#include "base/alloc.h"

#include <string.h>
#include <unistd.h>

#include "base/log.h"
#include "base/memory.h"

/*
 * Exits if a large allocation would use too much of the available memory. With overcommit, malloc()
 * would succeed, and the OOM killer would later kill some process.
 */
static void check_available_memory(size_t count, size_t size)
{
	struct error err;
	size_t bytes;

	if (__builtin_mul_overflow(count, size, &bytes) || bytes < MEMORY_WORTH_CHECKING ||
	    !memory_check(bytes, "the next allocation", &err))
		return;
	log_error(&err);
	_exit(EXIT_FAILURE);
}

void *xcalloc(size_t count, size_t size)
{
	check_available_memory(count, size);
	return must(calloc(count ?: 1, size ?: 1));
}

void *xmemdup(const void *data, size_t size)
{
	void *copy = xcalloc(1, size);

	return size ? memcpy(copy, data, size) : copy;
}

void *vec_extend(void *at, size_t *len, size_t *cap, size_t size, size_t count)
{
	char *storage;

	memcpy(&storage, at, sizeof(storage));
	if (!storage || *len + count > *cap) {
		check_available_memory(*cap + count, size);
		*cap = 2 * *cap + count + 4;
		storage = must(reallocarray(storage, *cap, size));
		memcpy(at, &storage, sizeof(storage));
	}
	*len += count;
	return memset(storage + (*len - count) * size, 0, count * size);
}

void vec_done(void *vec)
{
	VEC(char) any;

	memcpy(&any, vec, sizeof(any));
	free(any.at);
	memset(vec, 0, sizeof(any));
}
