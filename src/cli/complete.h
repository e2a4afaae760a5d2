/* The binary's side of shell completion. */
#pragma once

#include "cli/command.h"

/* The hidden command with which the completion script calls bpfgauge. */
#define COMPLETE_WORD "__complete"

/*
 * ARGV is a command line, whose last word is the one under the cursor. Prints a line for each
 * candidate, "word TEXT", and "files" or "commands" where the shell should offer those.
 */
void complete(const struct command *root, int argc, char **argv, struct out *out);
