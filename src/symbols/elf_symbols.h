/* The functions of a program or library, by their offset in its file. */
#pragma once

#include "kernel/symbol_table.h"

/* A file that is unreadable or stripped gives few symbols or none. That is not an error. */
void elf_symbols_read(struct symbols *symbols, const char *path);
