#include "record/call_graph.h"

#include "base/search.h"
#include "base/text.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$.-"

int piece_compare(struct piece a, struct piece b)
{
	return COMPARE(a.length, b.length) ?: memcmp(a.at, b.at, a.length);
}

static int by_name(const void *a, const void *b)
{
	return piece_compare(((const struct global *)a)->name, ((const struct global *)b)->name);
}

const struct global *call_graph_find(const struct call_graph *graph, struct piece name)
{
	return graph->len ? bsearch(&(struct global){ .name = name }, graph->at, graph->len,
				    sizeof(*graph->at), by_name) :
			    NULL;
}

static const char *find_in(struct piece piece, const char *text)
{
	return memmem(piece.at, piece.length, text, strlen(text));
}

/* The IR writes a quote within a string as \22, so a string ends at the next quote. */
static const char *after_string(const char *at)
{
	at += 1 + strcspn(at + 1, "\"\n");
	return at + (*at == '"');
}

/* Takes the next name off the start of REST. Returns false if there is none. */
static bool next_name(struct piece *rest, struct piece *name)
{
	const char *at = rest->at, *end = at + rest->length;

	while (at < end && *at != '@')
		at = *at == '"' ? after_string(at) : at + 1;
	if (at >= end)
		return false;
	name->at = ++at;
	at = *at == '"' ? after_string(at) : at + strspn(at, NAME_CHARACTERS);
	name->length = at - name->at;
	*rest = (struct piece){ .at = at, .length = at < end ? end - at : 0 };
	return true;
}

/* Returns the end of the definition that starts at LINE. */
static const char *add_global(struct call_graph *graph, const char *line)
{
	struct piece head = { .at = line, .length = strcspn(line, "\n") }, rest = head;
	bool is_function = *line != '@';
	const char *end =
		is_function ? strstr(line, "\n}") ?: line + strlen(line) : line + head.length;
	struct global global = { .text = { .at = line, .length = end - line } };
	const char *mark = is_function ? find_in(global.text, BODY_MARK) : NULL;

	global.is_hook = is_function && find_in(head, " section \"" HOOK_SECTION);
	global.is_program = is_function && !global.is_hook && find_in(head, " section \"");
	global.body = mark ? strtol(mark + strlen(BODY_MARK), NULL, 10) : -1;
	if (next_name(&rest, &global.name))
		*vec_add(graph) = global;
	return end;
}

/* The loader runs constructors and destructors, which the IR lists in these two. */
static bool is_root(const struct global *global, enum side side)
{
	if (side == SIDE_KERNEL)
		return global->is_program;
	return global->is_hook || starts_with(global->name.at, "llvm.global_ctors") ||
	       starts_with(global->name.at, "llvm.global_dtors");
}

/*
 * Marks everything that SIDE's roots refer to. A map may hold a program's address, so the walk does
 * not enter the other side's roots.
 */
static void mark_used(struct call_graph *graph, enum side side)
{
	auto_vec VEC(size_t) pending = {};

	vec_each(global, graph)
		if (is_root(global, side))
			*vec_add(&pending) = global - graph->at;
	while (pending.len) {
		struct global *user = &graph->at[pending.at[--pending.len]];
		struct piece rest = user->text, name;

		if (user->used[side] || (side == SIDE_HOST ? user->is_program : user->is_hook))
			continue;
		user->used[side] = true;
		while (next_name(&rest, &name)) {
			const struct global *used = call_graph_find(graph, name);

			if (used && !used->used[side])
				*vec_add(&pending) = used - graph->at;
		}
	}
}

void call_graph_read(struct call_graph *graph, const char *ir)
{
	for (const char *line = ir; *line; line += *line == '\n') {
		if (*line == '@' || starts_with(line, "define "))
			line = add_global(graph, line);
		line += strcspn(line, "\n");
	}
	vec_sort(graph, by_name);
	mark_used(graph, SIDE_HOST);
	mark_used(graph, SIDE_KERNEL);
}
