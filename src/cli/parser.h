/*
 * Parses words into typed arguments. Completion runs the same parser over the words before the
 * cursor. The function that would read the next word then offers its candidates instead.
 */
#pragma once

#include "base/split.h"
#include "cli/command.h"

/* What a parse returns when it has met the cursor. */
#define AT_CURSOR (-ECANCELED)

struct parser {
	char *const *words;
	size_t count, next;
	size_t dashes;	    /* as in struct options */
	const char *cursor; /* the word being completed; NULL in a real parse */
	struct out *out;    /* for the candidates */
	struct error *err;

	const struct command *command; /* the command that the words so far select */
	char path[64];		       /* its words, spelt out: "bpfgauge prog show" */
	void *args;
	bool wants_help;
	struct strings respelt; /* holds the words, for a command that takes flags */
};

void parser_init(struct parser *parser, const struct options *options, struct error *err);
void parser_done(struct parser *parser);

/* The rest is for the param types. */

/* True if WORD equals NAME. If FLAGS has SHORTENS, a prefix of NAME also matches. */
bool word_matches(const char *word, const char *name, unsigned int flags);

/* The index of the first of NAMES that WORD matches, or -1. NAMES ends with NULL. */
int word_index(const char *word, const char *const *names, unsigned int flags);

/* The next word, or NULL. */
const char *parser_peek(const struct parser *parser);
bool parser_at_cursor(const struct parser *parser);

/* Consumes the next word. WHAT describes it in the error message if it is missing. */
int parser_word(struct parser *parser, const char *what, const char **word);

/* Consumes the next word and returns true if it is KEYWORD. Also offers KEYWORD for completion. */
bool parser_take(struct parser *parser, const char *keyword);

/* Takes one of NAMES, and returns its index. */
int parser_choice(struct parser *parser, const char *const *names, unsigned int flags);

/* These offer completion candidates. They do nothing unless the parser is at the cursor. */
void parser_offer(struct parser *parser, const char *candidate);
void parser_offer_files(struct parser *parser);
