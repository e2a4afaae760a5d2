/* Functions by address: the kernel's, or a file's. For BPF programs, see image.h. */
#pragma once

#include <stdint.h>

#include "base/alloc.h"
#include "base/error.h"

#define NO_SYMBOL UINT32_MAX

struct symbols {
	VEC(struct symbol) all;
	VEC(char) names;
	bool (*keep)(const char *name); /* if not NULL, only these functions are read */
	bool with_programs;		/* set it before reading, to get those too */
};

/* Reads the kernel's. */
int symbols_read(struct symbols *symbols, struct error *err);

/* For others. A function ends at the next, or after LONGEST bytes. */
void symbols_add(struct symbols *symbols, uint64_t address, uint32_t longest, const char *name,
		 size_t length);
void symbols_sort(struct symbols *symbols);

void symbols_done(struct symbols *symbols);

/* The number of the function that holds ADDRESS, or NO_SYMBOL. */
uint32_t symbols_find(const struct symbols *symbols, uint64_t address);
const char *symbols_name(const struct symbols *symbols, uint32_t number);

/* The name of the function that starts at ADDRESS, or NULL. */
const char *symbols_at(const struct symbols *symbols, uint64_t address);

/* 0 if there is no such function. */
uint64_t symbols_address(const struct symbols *symbols, const char *name);

/* Is it where the CPU enters the kernel on an interrupt? */
bool symbols_is_interrupt(const struct symbols *symbols, uint32_t number);

/* For where the kernel gives zeroes for addresses. */
int fail_hidden_addresses(struct error *err);
