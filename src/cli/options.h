/* The global options, which may stand anywhere among the words. */
#pragma once

#include "cli/command.h"

/* Reads every option, even after a bad one, so that the error comes in the form asked for. */
int options_parse(struct options *options, const struct command *root, int argc, char **argv,
		  struct error *err);
void options_done(struct options *options);

void options_help(struct out *out);

/* The long name of the option at INDEX, or NULL past the last. */
const char *options_name(size_t index);
