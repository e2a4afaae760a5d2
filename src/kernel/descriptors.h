/* What /proc tells of a process's descriptors. */
#pragma once

#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>

/* Below, FOLDER is /proc/PID/fd for a word and /proc/PID/fdinfo for details, open; or this. */
#define OWN_DIRECTORY AT_FDCWD

/* The word of the kind of object that FD is, such as "prog". Returns false if it is none. */
bool descriptor_word(int directory, int fd, char word[16]);

/* Opens the file that describes FD. It always tells of what has that number when it is read. */
int descriptor_details(int directory, int fd);

struct details {
	char text[4096]; /* empty if it cannot be read */
};

void details_read(int file, struct details *details);

/* Finds a number that the kernel shows only there, such as "memlock". */
bool details_number(const struct details *details, const char *field, uint64_t *value);

/* All these steps, for one of our own. */
bool descriptor_number(int fd, const char *field, uint64_t *value);
