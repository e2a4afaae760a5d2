/* ELF files, through libelf. */
#pragma once

#include <gelf.h>

#include "base/cleanup.h"

DEFINE_CLEANUP(Elf *, elf_end)

/* NULL if FD cannot be read. */
static inline Elf *elf_read(int fd)
{
	elf_version(EV_CURRENT);
	return elf_begin(fd, ELF_C_READ, NULL);
}

/* Stops at the first section for which VISIT is not 0, and returns that. A file that is not ELF has
 * none. */
int elf_each_section(const char *path, int (*visit)(const char *name, void *context),
		     void *context);

/* Such as EM_BPF, or -1 if the file is not ELF. */
int elf_machine(const char *path);
