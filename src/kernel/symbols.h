/* The kernel's functions, by address. BPF programs are not among them: see image.h. */
#pragma once

#include <stdint.h>

#include "base/alloc.h"
#include "base/error.h"

#define NO_SYMBOL UINT32_MAX

struct symbols {
	VEC(struct symbol) all;
	VEC(char) names;
};

int symbols_read(struct symbols *symbols, struct error *err);
void symbols_free(struct symbols *symbols);

/* The number of the function that holds ADDRESS, or NO_SYMBOL. */
uint32_t symbols_find(const struct symbols *symbols, uint64_t address);
const char *symbols_name(const struct symbols *symbols, uint32_t number);

/* Is it where the CPU enters the kernel on an interrupt? */
bool symbols_is_interrupt(const struct symbols *symbols, uint32_t number);

/* For where the kernel gives zeroes for addresses. */
int fail_hidden_addresses(struct error *err);
