/* Parses the words of a command line, and runs the command that they name. */
#pragma once

#include "cli/command.h"

/* Returns the exit status, or a negative errno with ctx->err described. */
int dispatch(const struct command *root, const struct context *ctx);
