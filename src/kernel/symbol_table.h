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
	bool with_programs;		/* set before reading, to include BPF programs */
};

/* Reads the kernel's functions from /proc/kallsyms. */
int symbols_read(struct symbols *symbols, struct error *err);

/* Adds a symbol from another source. It ends at the next symbol, or after LONGEST bytes. */
void symbols_add(struct symbols *symbols, uint64_t address, uint32_t longest, const char *name,
		 size_t length);
void symbols_sort(struct symbols *symbols);

void symbols_done(struct symbols *symbols);

/* The number of the function that holds ADDRESS, or NO_SYMBOL. */
uint32_t symbols_find(const struct symbols *symbols, uint64_t address);
const char *symbols_name(const struct symbols *symbols, uint32_t number);

/* The module of a function that symbols_read() found, or NULL if it is the kernel's own. */
const char *symbols_module(const struct symbols *symbols, uint32_t number);

/* The name of the function that starts at ADDRESS, or NULL. */
const char *symbols_at(const struct symbols *symbols, uint64_t address);

/* 0 if there is no such function. */
uint64_t symbols_address(const struct symbols *symbols, const char *name);

/* True if the function is an interrupt entry point of the kernel. */
bool symbols_is_interrupt(const struct symbols *symbols, uint32_t number);

/* Reports that the kernel hides its addresses by showing them as zero. */
int fail_hidden_addresses(struct error *err);

/* Finds the addresses of COUNT of the kernel's variables. One that is hidden or missing gets 0. */
void kernel_variables_find(const char *const *names, uint64_t *addresses, size_t count);
