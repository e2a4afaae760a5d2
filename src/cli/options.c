#include "cli/options.h"

#include <ctype.h>
#include <getopt.h>

#include "base/text.h"

#define FIELD(name) offsetof(struct options, name)

static const struct {
	char letter;
	const char *name;
	size_t offset;
	const char *help;
	const char *operand;
} table[] = {
	{ 'j', "json", FIELD(json), "print JSON" },
	{ 'p', "pretty", FIELD(pretty), "print indented JSON" },
	{ 'H', "human", FIELD(human), "print tables, and keys and values in readable form" },
	{ 'd', "debug", FIELD(debug), "show libbpf's and the verifier's logs" },
	{ 'f', "bpffs", FIELD(show_pins), "show where objects are pinned" },
	{ 'n', "nomount", FIELD(no_mount), "never mount bpffs" },
	{ 'm', "mapcompat", FIELD(map_compat), "load maps whose definitions have unknown fields" },
	{ 'l', "legacy", FIELD(legacy), "no effect; accepted for bpftool's scripts" },
	{ 'L', "use-loader", FIELD(legacy), "no effect; accepted for bpftool's scripts" },
	{ 'B', "base-btf", FIELD(base_btf), "base BTF, for 'btf dump' of a kernel module", "FILE" },
	{ 'h', "help", FIELD(help), "explain the object or command" },
	{ 'V', "version", FIELD(version), "show the version" },
};

/* "-" names stdin, and -1 or -.5 is a number. */
static bool is_option(const char *word)
{
	return word[0] == '-' && word[1] && word[1] != '.' && !isdigit((unsigned char)word[1]);
}

static void set_option(struct options *options, int letter)
{
	for (size_t i = 0; i < ARRAY_SIZE(table); i++) {
		void *field = (char *)options + table[i].offset;

		if (table[i].letter == letter && table[i].operand)
			*(const char **)field = optarg;
		else if (table[i].letter == letter)
			*(bool *)field = true;
	}
}

static bool takes_flags(const struct command *root, const char *word)
{
	for (const struct verb *verb = root->verbs; verb->word; verb++)
		if (verb->command && verb->command->takes_flags && streq(verb->word, word))
			return true;
	return false;
}

int options_parse(struct options *options, const struct command *root, int argc, char **argv,
		  struct error *err)
{
	struct option names[ARRAY_SIZE(table) + 1] = {};
	char letters[2 * ARRAY_SIZE(table) + 3] = "+:";
	int ret = 0;

	for (size_t i = 0; i < ARRAY_SIZE(table); i++) {
		names[i] = (struct option){ .name = table[i].name,
					    .has_arg = !!table[i].operand,
					    .flag = 0,
					    .val = table[i].letter };
		TEXT_APPEND(letters, "%c%s", table[i].letter, table[i].operand ? ":" : "");
	}
	*options = (struct options){ .dashes = SIZE_MAX };
	/* Reset getopt, which may still be in the middle of a group of short options. */
	optind = 0;
	getopt_long(1, argv, letters, names, NULL);
	while (optind < argc) {
		char *word = argv[optind];
		int letter;

		if (options->raw || options->dashes != SIZE_MAX || !is_option(word)) {
			options->raw |= !options->words.len && takes_flags(root, word);
			*vec_add(&options->words) = argv[optind++];
			continue;
		}
		letter = getopt_long(argc, argv, letters, names, NULL);
		if (letter == -1)
			options->dashes = options->words.len;
		else if (letter == ':' && !ret)
			ret = fail_usage(err, "option '%s' needs an operand", word);
		else if (letter == '?' && !ret)
			ret = hint(
				err, fail_usage(err, "unknown option '%s'", word),
				"'bpfgauge help' lists the options; words after -- are not options");
		else
			set_option(options, letter);
	}
	vec_add(&options->words);
	options->words.len--;
	options->json |= options->pretty;
	return ret;
}

void options_done(struct options *options)
{
	vec_done(&options->words);
}

void options_help(struct out *out)
{
	for (size_t i = 0; i < ARRAY_SIZE(table); i++) {
		char name[32] = "";

		TEXT_APPEND(name, "%s %s", table[i].name, table[i].operand ?: "");
		out_text(out, "  -%c, --%-15s %s\n", table[i].letter, name, table[i].help);
	}
}

const char *options_name(size_t index)
{
	return index < ARRAY_SIZE(table) ? table[index].name : NULL;
}
