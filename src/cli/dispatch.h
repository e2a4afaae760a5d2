/* From a command line's words to a command that has run. */
#pragma once

#include "cli/command.h"

/* Returns the exit status, or a negative errno with ctx->err described. */
int dispatch(const struct command *root, const struct context *ctx);
