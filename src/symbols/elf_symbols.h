/* The functions of a program or library, by their offset in its file. */
#pragma once

#include "kernel/symbol_table.h"

/* A file that cannot be read, or was stripped, has none or few. */
void elf_symbols_read(struct symbols *symbols, const char *path);
