/*
 * The command table, from which parsing, help and shell completion are all generated.
 *
 * The table is a tree of struct command. An inner node, such as "prog", is called an object and
 * lists its subcommands (verbs). A leaf has a list of params and a run() function. Each param has a
 * param_type, which parses words into one field of the command's argument struct.
 *
 * options_parse() first separates the global options from the other words. dispatch() then calls
 * grammar_parse() to find the command and fill in its arguments, and runs the command or shows its
 * help. complete() uses the same parser to list the candidates for the word under the cursor.
 *
 * The tables are static. The parser owns the argument struct and frees it after run() returns, so a
 * command must not keep pointers into it.
 */
#pragma once

#include <stddef.h>

#include "base/alloc.h"
#include "base/error.h"
#include "print/out.h"

struct param;
struct parser;

/* A kind of argument, such as a duration or a program. */
struct param_type {
	const char *syntax;  /* as a synopsis shows it */
	const char *grammar; /* a line for help that defines the syntax; may be NULL */

	/*
	 * For an argument without a keyword: true if it can start with WORD. If this is NULL, any
	 * word is accepted.
	 */
	bool (*starts)(const char *word);

	/*
	 * Parses words into FIELD. During completion, it offers candidates when it reaches the
	 * cursor.
	 */
	int (*parse)(struct parser *parser, const struct param *param, void *field);

	/* Frees what parse() left in FIELD; may be NULL. */
	void (*release)(void *field);
};

enum {
	REQUIRED = 1 << 0,
	REPEATS = 1 << 1,
	SHORTENS = 1 << 2, /* a bpftool word, which can be abbreviated to any prefix */
	/* The command changes something, so it is never suggested for a mistyped word. */
	CHANGES = 1 << 3,
};

struct param {
	const char *keyword; /* NULL for a positional argument */
	const struct param_type *type;
	size_t offset; /* of its field; params that share a field exclude each other */
	unsigned int flags;
	const char *help;
	const char *syntax;	    /* replaces the type's; may be NULL */
	const char *const *choices; /* for param_choice */
	const char *alias;	    /* another spelling of the keyword; may be NULL */
};

/* A row of a table of params. Each file names its arguments "struct args". */
#define PARAM(word, param_type, field, param_flags, ...) \
	{ .keyword = (word),                             \
	  .type = &(param_type),                         \
	  .offset = offsetof(struct args, field),        \
	  .flags = (param_flags),                        \
	  .help = __VA_ARGS__ }

/* The global options, and the words that are left. */
struct options {
	bool json, pretty, human, debug, help, version;
	bool show_pins, no_mount, map_compat, legacy;
	const char *base_btf;

	VEC(char *) words; /* the words that are not options, followed by a NULL */
	size_t dashes;	   /* the number of words before "--", or SIZE_MAX */
	bool raw; /* the first word is a command with flags of its own, which are among the words */
};

struct context {
	const struct options *options;
	struct out *out;
	struct error *err;
	unsigned int nesting; /* the depth of nested batch files */
};

enum {
	STATUS_FAILED = 1,
	STATUS_USAGE = 2,
	STATUS_DIFFERENT = 3,
	STATUS_NOT_FOUND = 254,
};

/* Either an object, which has verbs, or a command that runs. */
struct command {
	const char *summary;
	const struct verb *verbs;
	const struct command *by_default; /* runs if no verb is given */

	const struct param *params;
	size_t args_size;
	bool takes_flags; /* it has perf-style flags, so global options must come before its name */
	/* Returns the exit status, or a negative errno with ctx->err described. */
	int (*run)(const void *args, const struct context *ctx);
	const char *details; /* may be NULL */
	const char *examples;
	void (*more_help)(struct out *out); /* prints machine-specific help; may be NULL */
};

/* A subcommand. The first verb that matches is used. A verb with no command shows the help. */
struct verb {
	const char *word;
	const struct command *command;
	unsigned int flags;
};
