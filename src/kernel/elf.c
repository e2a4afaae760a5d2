#include "kernel/elf.h"

#include <fcntl.h>

#include "base/text.h"

int elf_each_section(const char *path, int (*visit)(const char *name, void *context), void *context)
{
	auto_close int fd = open(path, O_RDONLY | O_CLOEXEC);
	cleanup(elf_endp) Elf *elf = elf_read(fd);
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	size_t names;
	int ret = 0;

	if (!elf || elf_getshdrstrndx(elf, &names))
		return 0;
	while (!ret && (section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header))
		ret = visit(elf_strptr(elf, names, header.sh_name) ?: "", context);
	return ret;
}

int elf_machine(const char *path)
{
	auto_close int fd = open(path, O_RDONLY | O_CLOEXEC);
	cleanup(elf_endp) Elf *elf = elf_read(fd);
	GElf_Ehdr header;

	return elf && gelf_getehdr(elf, &header) ? header.e_machine : -1;
}

const Elf_Data *elf_section_data(Elf *elf, const char *name)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	size_t names;

	if (elf_getshdrstrndx(elf, &names))
		return NULL;
	while ((section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header))
		if (streq_or_null(elf_strptr(elf, names, header.sh_name), name))
			return elf_getdata(section, NULL);
	return NULL;
}
