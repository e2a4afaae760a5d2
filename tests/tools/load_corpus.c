/*
 * Loads every program that this kernel takes from the BPF objects inside some files, and holds them
 * while a command runs. Each gets the name "c", so that one selector matches all.
 *
 * usage: load_corpus 'SHELL COMMAND' FILE...
 */
#include <bpf/libbpf.h>
#include <elf.h>
#include <string.h>

#include "base/cleanup.h"
#include "base/file.h"

#define ALL SIZE_MAX

/* Loads the object's program at INDEX. Returns how many it has, or 0 if this loaded them all. */
static size_t load(const char *image, size_t size, size_t index)
{
	struct bpf_object *object = bpf_object__open_mem(image, size, NULL);
	struct bpf_program *program;
	struct bpf_map *map;
	size_t count = 0;

	if (!object)
		return 0;
	bpf_object__for_each_program(program, object) {
		bpf_program__set_autoload(program, index == ALL || index == count);
		memcpy((char *)bpf_program__name(program), "c", 2);
		count++;
	}
	/* Some leave the sizes to their loaders. */
	bpf_object__for_each_map(map, object) {
		bpf_map__set_pin_path(map, NULL);
		if (!bpf_map__max_entries(map) &&
		    bpf_map__type(map) != BPF_MAP_TYPE_PERF_EVENT_ARRAY)
			bpf_map__set_max_entries(map, 16);
	}
	if (!bpf_object__load(object))
		return 0;
	bpf_object__close(object);
	return count;
}

int main(int argc, char **argv)
{
	libbpf_set_print(NULL);
	for (int i = 2; i < argc; i++) {
		cleanup(blob_done) struct blob file = {};
		struct error err;

		if (file_read(argv[i], 16 << 20, &file, &err))
			return 1;
		for (size_t at = 0; at + sizeof(Elf64_Ehdr) < file.size; at++) {
			const char *image = file.data + at;

			if (memcmp(image, ELFMAG, SELFMAG) != 0 ||
			    (unsigned char)image[offsetof(Elf64_Ehdr, e_machine)] != EM_BPF)
				continue;
			for (size_t count = load(image, file.size - at, ALL); count--;)
				load(image, file.size - at, count);
		}
	}
	return argc < 2 || system(argv[1]);
}
