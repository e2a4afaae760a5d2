/* Variables that release what they hold when their scope ends. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/* Returns an allocator's result. If that is NULL, the process ends. */
__attribute__((returns_nonnull)) static inline void *must(void *allocated)
{
	if (!allocated) {
		fputs("Error: out of memory\n", stderr);
		_exit(EXIT_FAILURE);
	}
	return allocated;
}

#define cleanup(function) __attribute__((cleanup(function)))

/* Defines RELEASEp(), for use in cleanup(), from a function that takes a non-null TYPE. */
#define DEFINE_CLEANUP(type, release)                \
	static inline void release##p(type *pointer) \
	{                                            \
		if (*pointer)                        \
			release(*pointer);           \
	}

static inline void freep(void *pointer)
{
	free(*(void **)pointer);
}

/* Closes *fd if it is not negative, and sets it to -1. */
static inline void closep(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

DEFINE_CLEANUP(FILE *, fclose)

#define auto_free cleanup(freep)
#define auto_close cleanup(closep)
#define auto_fclose cleanup(fclosep)

/* take_ptr() and take_fd() return a resource and clear its variable, so it is not released. */
#define take_ptr(variable)                            \
	({                                            \
		typeof(variable) taken_ = (variable); \
		(variable) = NULL;                    \
		taken_;                               \
	})

static inline int take_fd(int *fd)
{
	int taken = *fd;

	*fd = -1;
	return taken;
}
