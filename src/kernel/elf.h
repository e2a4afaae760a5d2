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

/*
 * Calls VISIT for each section until it returns nonzero, and returns that value. A file that is not
 * ELF is treated as having no sections.
 */
int elf_each_section(const char *path, int (*visit)(const char *name, void *context),
		     void *context);

/* Such as EM_BPF, or -1 if the file is not ELF. */
int elf_machine(const char *path);

/* The contents of the section called NAME, or NULL. */
const Elf_Data *elf_section_data(Elf *elf, const char *name);
