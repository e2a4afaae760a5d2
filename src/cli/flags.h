/* For a command that takes perf's flags instead of keywords. */
#pragma once

#include "cli/parser.h"

/*
 * Respells the words that are left as the table does, so that they parse like any others: -ag is
 * -a -g, -F99 is -F 99, --event=x is -e x, and the first word that is no flag starts COMMAND.
 */
int flags_respell(struct parser *parser);
