#include "symbols/elf_symbols.h"

#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "kernel/elf.h"

static void read_table(struct symbols *symbols, Elf *elf, Elf_Scn *table, size_t names)
{
	Elf_Data *data = elf_getdata(table, NULL);
	GElf_Shdr section;
	GElf_Sym symbol;

	for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
		const char *name = elf_strptr(elf, names, symbol.st_name);
		int type = GELF_ST_TYPE(symbol.st_info);

		if (name && symbol.st_shndx && symbol.st_size &&
		    (type == STT_FUNC || type == STT_GNU_IFUNC) &&
		    gelf_getshdr(elf_getscn(elf, symbol.st_shndx), &section))
			symbols_add(symbols, symbol.st_value - section.sh_addr + section.sh_offset,
				    MIN(symbol.st_size, UINT32_MAX), name, strlen(name));
	}
}

void elf_symbols_read(struct symbols *symbols, const char *path)
{
	struct stat status;
	/*
	 * Only regular files are opened, because opening a mapped device could have side effects.
	 */
	auto_close int fd = !stat(path, &status) && S_ISREG(status.st_mode) ?
				    open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) :
				    -1;
	cleanup(elf_endp) Elf *elf = elf_read(fd);
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	while (elf && (section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header))
		if (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM)
			read_table(symbols, elf, section, header.sh_link);
	symbols_sort(symbols);
}
