/* The global options, which may stand anywhere among the words. */
#pragma once

#include "base/alloc.h"
#include "base/error.h"
#include "print/out.h"

struct command;

struct options {
	bool json, pretty, human, debug, help, version;
	bool show_pins, no_mount, map_compat, legacy;
	const char *base_btf;

	VEC(char *) words; /* the rest, and after them a NULL */
	size_t dashes;	   /* how many of the words stood before "--", or SIZE_MAX */
	bool raw; /* the first word is a command with flags of its own, which are among the words */
};

/* Reads every option, even after a bad one, so that the error comes in the form asked for. */
int options_parse(struct options *options, const struct command *root, int argc, char **argv,
		  struct error *err);
void options_done(struct options *options);

void options_help(struct out *out);

/* The long name of the option at INDEX, or NULL past the last. */
const char *options_name(size_t index);
