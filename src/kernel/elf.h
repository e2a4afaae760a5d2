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
