/* bpffs, and making pins in it: all of a command's pins, or none. */
#pragma once

#include "base/alloc.h"
#include "kernel/privilege.h"

bool bpffs_holds(const char *path);

/* Fails if PATH is under /sys/fs/bpf and bpffs is not mounted there. */
int bpffs_check_mounted(const char *path, struct error *err);

/* Warns if we are in a container that was not given the host's bpffs. */
void warn_if_pins_hidden(void);

/* The pins and folders that a command has made. They go again unless it keeps them. */
struct pinning {
	bool no_mount;
	bool keep;
	VEC(char *) made;
};

/* Checks that PATH would be in bpffs. For that it may mount /sys/fs/bpf, and nothing else. */
int pinning_check(const struct pinning *pinning, const char *path, struct error *err);

/* Pins FD at PATH, making the folders that are missing. */
int pinning_add(struct pinning *pinning, int fd, const char *path, struct error *err);

void pinning_end(struct pinning *pinning);

/* All of the above, for one pin. */
int pin_one(int fd, const char *path, bool no_mount, struct error *err);
