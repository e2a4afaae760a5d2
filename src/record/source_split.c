#include "record/source_split.h"

#include <ctype.h>

#include "base/search.h"
#include "base/text.h"

static bool is_word_char(char c)
{
	return isalnum((unsigned char)c) || c == '_' || c == '$' || (c & 0x80);
}

static bool is(struct piece piece, const char *text)
{
	return piece.length == strlen(text) && !memcmp(piece.at, text, piece.length);
}

/* The token after PREVIOUS: a word, a literal or one mark. It is empty at the end. */
static struct piece next_token(struct piece previous)
{
	const char *at = previous.at + previous.length, *end;

	/* After preprocessing, only line markers and pragmas start with #. */
	while (*(at += strspn(at, " \t\r\n\v\f")) == '#')
		at += strcspn(at, "\n");
	end = at + (*at != '\0');
	if (is_word_char(*at)) {
		while (is_word_char(*end))
			end++;
	} else if (*at == '"' || *at == '\'') {
		while (*end && *end != *at)
			end += *end == '\\' && end[1] ? 2 : 1;
		end += *end != '\0';
	}
	return (struct piece){ .at = at, .length = end - at };
}

static bool opens(struct piece token)
{
	return token.length == 1 && strchr("([{", *token.at);
}

/* From a bracket to the one that closes it. */
static struct piece group_at(struct piece token)
{
	const char *start = token.at;

	for (size_t depth = 1; depth && token.length;) {
		token = next_token(token);
		depth += opens(token);
		depth -= token.length == 1 && strchr(")]}", *token.at);
	}
	return (struct piece){ .at = start, .length = token.at + token.length - start };
}

#define each_token(token, whole)                                                  \
	for (struct piece token = next_token((struct piece){ .at = (whole).at }); \
	     token.length && token.at < (whole).at + (whole).length; token = next_token(token))

static void read_attribute(struct declaration *declaration, struct piece group)
{
	each_token(token, group) {
		struct piece name = next_token(next_token(token));

		if ((is(token, "section") || is(token, "__section__")) && *name.at == '"' &&
		    name.length > 1)
			declaration->section =
				(struct piece){ .at = name.at + 1, .length = name.length - 2 };
	}
}

static bool is_annotation(struct piece token)
{
	return is(token, "__attribute__") || is(token, "__attribute") || is(token, "__asm__") ||
	       is(token, "asm");
}

/* Reads from TOKEN to a comma, a semicolon or the end of a function's body, and returns that. */
static struct piece read_declaration(struct declaration *declaration, struct piece token)
{
	struct piece previous = { .at = "" }, constant = {};
	bool initialising = false, is_volatile = false;
	size_t nested = 0;

	for (; token.length && !is(token, ";") && !is(token, ","); token = next_token(token)) {
		if (is_annotation(token) && is(next_token(token), "(")) {
			token = group_at(next_token(token));
			read_attribute(declaration, token);
			continue;
		}
		/* The name in "int (*name)(int)" is within the first brackets. */
		if (!initialising && is(token, "(") && is(next_token(token), "*")) {
			nested++;
			continue;
		}
		if (nested && is(token, ")")) {
			nested--;
			continue;
		}
		if (opens(token))
			token = group_at(token);
		initialising |= is(token, "=");
		if (initialising)
			continue;
		if (*token.at == '{' && (*previous.at == '(' || *previous.at == '[')) {
			declaration->body = token;
			break;
		}
		if (is_word_char(*token.at))
			declaration->name = token;
		if (*token.at == '(' || is_word_char(*token.at))
			declaration->is_function = *token.at == '(';
		constant = is(token, "const") ? token : constant;
		declaration->storage = is(token, "static") ? token : declaration->storage;
		is_volatile |= is(token, "volatile");
		previous = token;
	}
	if (is_volatile && !declaration->is_function)
		declaration->constant = constant;
	return token;
}

static int by_name(const void *a, const void *b)
{
	return piece_compare((*(struct declaration *const *)a)->name,
			     (*(struct declaration *const *)b)->name);
}

/* Points *FIRST at the first declaration of NAME in split->by_name, and returns their number. */
static size_t find_declarations(const struct source_split *split, struct piece name,
				struct declaration ***first)
{
	size_t low = 0, high = split->by_name.len, count = 0;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (piece_compare(split->by_name.at[middle]->name, name) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	*first = low < split->by_name.len ? split->by_name.at + low : NULL;
	while (low + count < split->by_name.len && !piece_compare((*first)[count]->name, name))
		count++;
	return count;
}

/* A prototype may have the section that the definition lacks, as with libbpf's BPF_PROG(). */
static void inherit_section(const struct source_split *split, struct declaration *definition)
{
	struct declaration **same;

	for (size_t i = find_declarations(split, definition->name, &same); i--;)
		if (!definition->section.at)
			definition->section = same[i]->section;
	definition->is_hook =
		definition->section.at && starts_with(definition->section.at, HOOK_SECTION);
	definition->used[SIDE_HOST] = definition->is_hook;
}

void source_split_find(struct source_split *split, const char *preprocessed)
{
	size_t first = 0;

	split->text = preprocessed;
	for (struct piece token = next_token((struct piece){ .at = preprocessed }); token.length;) {
		struct declaration *declaration = vec_add(&split->declarations);
		struct piece last = read_declaration(declaration, token);

		declaration->first = first;
		first = is(last, ",") ? first : split->declarations.len;
		token = next_token(last);
	}
	vec_each(declaration, &split->declarations)
		if (declaration->name.at)
			*vec_add(&split->by_name) = declaration;
	vec_sort(&split->by_name, by_name);
	vec_each(declaration, &split->declarations)
		if (declaration->body.at && declaration->name.at)
			inherit_section(split, declaration);
}

bool source_split_learn(struct source_split *split, const struct call_graph *graph)
{
	bool grew = false;

	vec_each(global, graph) {
		struct declaration *function;

		if ((size_t)global->body >= split->declarations.len)
			continue;
		function = &split->declarations.at[global->body];
		grew |= global->used[SIDE_HOST] && !function->used[SIDE_HOST];
		for (int side = 0; side < N_SIDES; side++)
			function->used[side] |= global->used[side];
	}
	vec_each(variable, &split->declarations) {
		const struct global *global =
			variable->name.at ? call_graph_find(graph, variable->name) : NULL;

		if (global && *global->text.at == '@' && global->used[SIDE_HOST] &&
		    global->used[SIDE_KERNEL])
			split->declarations.at[variable->first].is_shared = true;
	}
	return grew;
}

void source_split_done(struct source_split *split)
{
	vec_done(&split->declarations);
	vec_done(&split->by_name);
}

/* Writes the text up to PIECE, then INSTEAD, and of PIECE only its newlines and line markers. */
static const char *replace(const char *from, struct piece piece, const char *instead, FILE *file)
{
	const char *end = piece.at + piece.length;

	fwrite(from, 1, piece.at - from, file);
	fputs(instead, file);
	for (const char *at = piece.at; (at = memchr(at, '\n', end - at)); at++)
		fwrite(at, 1, at[1] == '#' ? 1 + strcspn(at + 1, "\n") : 1, file);
	return end;
}

static const char *write_function(const char *from, const struct declaration *function,
				  size_t number, enum split_part split_part, FILE *file)
{
	auto_free char *start = xasprintf("{ __asm__(\"/* " BODY_MARK "%zu */\");%s", number,
					  split_part == SPLIT_HOST ? " __builtin_trap(); }" : "");

	if (split_part == SPLIT_MARKED)
		return replace(from, (struct piece){ .at = function->body.at, .length = 1 }, start,
			       file);
	/* A map may hold a program's address, so on the host the function itself stays. */
	if (split_part == SPLIT_HOST && !function->used[SIDE_HOST])
		return replace(from, function->body, start, file);
	if (split_part == SPLIT_KERNEL && function->used[SIDE_HOST] && !function->used[SIDE_KERNEL])
		return replace(from, function->body, ";", file);
	return from;
}

void source_split_write(const struct source_split *split, enum split_part split_part, FILE *file)
{
	const char *from = split->text;

	vec_each(declaration, &split->declarations) {
		if (declaration->body.at)
			from = write_function(from, declaration,
					      declaration - split->declarations.at, split_part,
					      file);
		else if (split_part == SPLIT_HOST && declaration->constant.at)
			from = replace(from, declaration->constant, " ", file);
		else if (split_part == SPLIT_KERNEL && declaration->is_shared &&
			 declaration->storage.at)
			from = replace(from, declaration->storage, " ", file);
	}
	fputs(from, file);
}
