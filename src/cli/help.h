/* Help, from the command table. */
#pragma once

#include "cli/command.h"

/* Explains COMMAND, which the words in PATH name. With -j that goes to stderr. */
void help_show(const struct out *out, const struct command *command, const char *path);

/* Such as "method auto|probe|stats". The caller frees it. */
char *help_param_syntax(const struct param *param);
