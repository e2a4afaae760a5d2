/* Walks the command table: from the words to a command and its arguments. */
#pragma once

#include "cli/parser.h"

/* On success, parser->command is the command, and parser->args holds its arguments. */
int grammar_parse(struct parser *parser, const struct command *root);
