/* Loaded programs. */
#pragma once

#include <bpf/bpf.h>

#include "kernel/object.h"
#include "kernel/type_names.h"

/* The names of our own programs and maps start with this prefix. */
#define OWN_PREFIX "bpfgauge_"

/* A BPF function gets its arguments in this many registers. */
#define MAX_ARGUMENTS 5

extern const struct object_kind prog_kind;

struct prog {
	int fd;
	struct bpf_prog_info info;
	char name[FULL_NAME_SIZE];
};

#define PROG_INIT { .fd = -1 }

struct progs {
	struct prog *at;
	size_t len, cap;
};

/* Takes ownership of FD. A negative FD is the error from opening it, and is returned unchanged. */
int prog_adopt(struct prog *prog, int fd, struct error *err);
int prog_open(struct prog *prog, const struct selector *selector, struct error *err);
void prog_close(struct prog *prog);

/* Returns the program's name, or NULL if it cannot be opened. The caller frees the name. */
char *prog_name_of(uint32_t id);

/* Appends the matches that PROGS lacks. Selecting everything leaves out our own programs. */
int progs_add(struct progs *progs, const struct selector *selector, struct error *err);
void progs_close(struct progs *progs);

int prog_read_info(int fd, struct bpf_prog_info *info);
uint64_t prog_tag(const struct bpf_prog_info *info);

/*
 * Reports that an operation needs JIT-compiled code, and the program is interpreted or offloaded.
 */
int fail_not_compiled(const struct prog *prog, struct error *err);

/* Appends the ids of the maps that the program uses. */
int prog_map_ids(const struct prog *prog, struct ids *ids, struct error *err);

/* The program's functions, the main one first. There are none without BTF. */
struct funcs {
	struct func {
		uint32_t btf_type;
		uint32_t first_insn;
		char *name;
	} *at;
	size_t len, cap;
};

int prog_funcs(const struct prog *prog, struct funcs *funcs, struct error *err);
void funcs_done(struct funcs *funcs);
