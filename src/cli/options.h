/* The global options. They can go anywhere, except after a command that has its own flags. */
#pragma once

#include "cli/command.h"

/*
 * Parses all options, even after an invalid one, so that the error is printed in the requested
 * format, such as JSON.
 */
int options_parse(struct options *options, const struct command *root, int argc, char **argv,
		  struct error *err);
void options_done(struct options *options);

void options_help(struct out *out);

/* The long name of the option at INDEX, or NULL past the last. */
const char *options_name(size_t index);
