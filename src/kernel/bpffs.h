/* Pinning objects in bpffs. A command creates either all of its pins or none of them. */
#pragma once

#include "base/alloc.h"
#include "kernel/privilege.h"

bool is_in_bpffs(const char *path);

/* Fails if PATH is under /sys/fs/bpf and bpffs is not mounted there. */
int bpffs_check_mounted(const char *path, struct error *err);

/* Warns if we are in a container that was not given the host's bpffs. */
void warn_if_pins_hidden(void);

/*
 * The pins and directories that a command has created. pinning_end() removes them unless KEEP is
 * set.
 */
struct pinning {
	bool no_mount;
	bool keep;
	VEC(char *) made;
};

/* Checks that PATH would be in bpffs. It may mount bpffs at /sys/fs/bpf, but nowhere else. */
int pinning_check(const struct pinning *pinning, const char *path, struct error *err);

/* Pins FD at PATH, and creates any missing parent directories. */
int pinning_add(struct pinning *pinning, int fd, const char *path, struct error *err);

void pinning_end(struct pinning *pinning);

/* All of the above, for one pin. */
int pin_one(int fd, const char *path, bool no_mount, struct error *err);
