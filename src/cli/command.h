/* The command table's types. Parsing, help and completion all come from the one table. */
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

	/* Where no keyword comes before it: may it start with WORD? NULL takes any word. */
	bool (*starts)(const char *word);

	/* Reads words into FIELD. When it meets the cursor, it offers what could stand there. */
	int (*parse)(struct parser *parser, const struct param *param, void *field);

	/* Frees what parse() left in FIELD; may be NULL. */
	void (*release)(void *field);
};

enum {
	REQUIRED = 1 << 0,
	REPEATS = 1 << 1,
	SHORTENS = 1 << 2, /* one of bpftool's words, for which any prefix may stand */
	CHANGES = 1 << 3,  /* a command that changes something; it is never offered for a mistyped
			      word */
};

struct param {
	const char *keyword; /* NULL if the argument stands by itself */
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

	VEC(char *) words; /* the rest, and after them a NULL */
	size_t dashes;	   /* how many of the words stood before "--", or SIZE_MAX */
	bool raw; /* the first word is a command with flags of its own, which are among the words */
};

struct context {
	const struct options *options;
	struct out *out;
	struct error *err;
	unsigned int nesting; /* of batches */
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
	const struct command *by_default; /* runs where an object has no verb */

	const struct param *params;
	size_t args_size;
	bool takes_flags; /* as perf does; the global options then stand before its name */
	/* Returns the exit status, or a negative errno with ctx->err described. */
	int (*run)(const void *args, const struct context *ctx);
	const char *details; /* may be NULL */
	const char *examples;
	void (*more_help)(struct out *out); /* what depends on the machine; may be NULL */
};

/* The first verb that matches wins. One with no command asks for help. */
struct verb {
	const char *word;
	const struct command *command;
	unsigned int flags;
};
