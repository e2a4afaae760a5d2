#include "cli/help.h"

#include "base/cleanup.h"
#include "base/text.h"
#include "cli/options.h"

#define WIDTH 80
#define INDENT 11
#define NAME_WIDTH 22

char *help_param_syntax(const struct param *param)
{
	char operand[256] = "";

	if (param->syntax || !param->choices)
		TEXT_APPEND(operand, "%s", param->syntax ?: param->type->syntax);
	else
		for (size_t i = 0; param->choices[i]; i++)
			TEXT_APPEND(operand, "%s%s", i ? "|" : "", param->choices[i]);
	return xasprintf("%s%s%s", param->keyword ?: "", param->keyword && *operand ? " " : "",
			 operand);
}

static void show_synopsis(struct out *out, const struct command *command, const char *path)
{
	size_t column = strlen("Usage: ") + strlen(path);

	out_text(out, "Usage: %s", path);
	for (const struct param *param = command->params; param && param->type; param++) {
		auto_free char *syntax = help_param_syntax(param);
		const char *more = param->flags & REPEATS ? "..." : "";
		auto_free char *shown = param->flags & REQUIRED ? xasprintf("%s", syntax) :
								  xasprintf("[%s]%s", syntax, more);

		column += 1 + strlen(shown);
		if (column >= WIDTH) {
			out_text(out, "\n%*s", INDENT - 1, "");
			column = INDENT + strlen(shown);
		}
		out_text(out, " %s", shown);
	}
	out_text(out, "\n");
}

static void show_row(struct out *out, const char *name, const char *help)
{
	if (strlen(name) > NAME_WIDTH)
		out_text(out, "  %s\n  %*s %s\n", name, NAME_WIDTH, "", help);
	else
		out_text(out, "  %-*s %s\n", NAME_WIDTH, name, help);
}

static void show_params(struct out *out, const struct param *params)
{
	char grammar[2048] = "";

	out_text(out, "\n");
	for (const struct param *param = params; param->type; param++) {
		auto_free char *syntax = help_param_syntax(param);
		auto_free char *help = param->alias ?
					       xasprintf("%s; also %s", param->help, param->alias) :
					       xasprintf("%s", param->help);

		show_row(out, syntax, help);
		if (param->type->grammar && !strstr(grammar, param->type->grammar))
			TEXT_APPEND(grammar, "%s\n", param->type->grammar);
	}
	if (*grammar)
		out_text(out, "\n%s", grammar);
}

static void show_verbs(struct out *out, const struct command *object, const char *path)
{
	out_text(out, "Usage: %s [OPTIONS] COMMAND ...\n\n%s.\n%s\nCommands:\n", path,
		 object->summary, object->details ?: "");
	for (const struct verb *verb = object->verbs; verb->word; verb++)
		show_row(out, verb->word,
			 verb->command ? verb->command->summary :
					 "Show help; also works after any command");
	out_text(out, "\nOptions:\n");
	options_help(out);
}

static void show_examples(struct out *out, const char *examples)
{
	out_text(out, "\nExamples:\n");
	while (*examples) {
		size_t length = strcspn(examples, "\n");

		out_text(out, "  %.*s\n", (int)length, examples);
		examples += length + (examples[length] != '\0');
	}
}

void help_show(const struct out *out, const struct command *command, const char *path)
{
	struct out text = { .writer.file = out->json ? stderr : out->writer.file };

	if (out->json && out->as_bpftool)
		return;
	if (command->verbs) {
		show_verbs(&text, command, path);
	} else {
		show_synopsis(&text, command, path);
		out_text(&text, "\n%s.\n%s", command->summary, command->details ?: "");
	}
	if (command->params)
		show_params(&text, command->params);
	if (command->more_help)
		command->more_help(&text);
	show_examples(&text, command->examples);
}
