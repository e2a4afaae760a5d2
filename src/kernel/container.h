/* What we cannot see of the machine from inside a container, and what to pass in for it. */
#pragma once

#include <stdbool.h>

/* True in a pid namespace other than the first, or with another root directory than pid 1's. */
bool in_container(void);

/* Why some of the machine's processes, or their open files, are hidden; or NULL if none are. */
const char *processes_hidden(void);

/* Warns if that is so. MISSING names what the output then lacks, such as "owners". */
void warn_if_processes_hidden(const char *missing);

/* How to give a container a directory of the host's, for a message. */
#define PASS_IN(path) "pass in the host's " path " (-v " path ":" path ", or a hostPath volume)"
