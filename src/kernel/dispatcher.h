/*
 * The kernel calls an attached XDP program directly, through its dispatcher, and any other through
 * a pointer, which is slower. That holds in a test run too.
 */
#pragma once

#include "base/error.h"

/*
 * Puts a program in the dispatcher, by attaching it to the loopback device of a private network
 * namespace, which receives no packets.
 */
struct dispatcher_entry {
	int namespace, link;
};

#define DISPATCHER_ENTRY_INIT { .namespace = -1, .link = -1 }

int dispatcher_join(struct dispatcher_entry *entry, int prog_fd, struct error *err);
void dispatcher_leave(struct dispatcher_entry *entry);
