/* Reading information about a process's file descriptors from /proc. */
#pragma once

#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>

/*
 * DIRECTORY below is an open descriptor of /proc/PID/fd for descriptor_word(), and of
 * /proc/PID/fdinfo for descriptor_details(). Pass OWN_DIRECTORY for this process.
 */
#define OWN_DIRECTORY AT_FDCWD

/* Gets the kind of BPF object that FD is, such as "prog". Returns false for any other file. */
bool descriptor_word(int directory, int fd, char word[16]);

/*
 * Opens the fdinfo file of FD. Each read describes the file that has that descriptor number at the
 * time of the read.
 */
int descriptor_details(int directory, int fd);

struct details {
	char text[4096]; /* empty if it cannot be read */
};

void details_read(int file, struct details *details);

/* Finds a number that the kernel shows only there, such as "memlock". */
bool details_number(const struct details *details, const char *field, uint64_t *value);

/* Reads a number from the fdinfo of one of our own descriptors. */
bool descriptor_number(int fd, const char *field, uint64_t *value);
