/*
 * Words to typed arguments. Completion is the same parse, over the words before the cursor: what
 * would have read the next word offers its candidates instead.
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

	const struct command *command; /* the deepest that the words have named */
	char path[64];		       /* its words, spelt out: "bpfgauge prog show" */
	void *args;
	bool wants_help;
	struct strings respelt; /* holds the words, for a command that takes flags */
};

void parser_init(struct parser *parser, const struct options *options, struct error *err);
void parser_done(struct parser *parser);

/* The rest is for the param types. */

/* Is WORD the NAME, or with SHORTENS among FLAGS, a prefix of it? */
bool word_matches(const char *word, const char *name, unsigned int flags);

/* The index of the first of NAMES that WORD matches, or -1. NAMES ends with NULL. */
int word_index(const char *word, const char *const *names, unsigned int flags);

/* The next word, or NULL. */
const char *parser_peek(const struct parser *parser);
bool parser_at_cursor(const struct parser *parser);

/* Takes the next word. WHAT describes it, should it be missing. */
int parser_word(struct parser *parser, const char *what, const char **word);

/* Takes the next word if it is KEYWORD, which it offers. */
bool parser_take(struct parser *parser, const char *keyword);

/* Takes one of NAMES, and returns its index. */
int parser_choice(struct parser *parser, const char *const *names, unsigned int flags);

/* These do nothing away from the cursor. */
void parser_offer(struct parser *parser, const char *candidate);
void parser_offer_files(struct parser *parser);
