/* For a command that takes perf's flags instead of keywords. */
#pragma once

#include "cli/parser.h"

/*
 * Rewrites the remaining words in the spelling of the param table, so that the normal parser can
 * read them: -ag becomes -a -g, -F99 becomes -F 99, and --event=x becomes -e x. The first word that
 * is not a flag starts COMMAND.
 */
int flags_respell(struct parser *parser);
