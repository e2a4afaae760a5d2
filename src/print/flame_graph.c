/* A flame graph as SVG, with tooltips, no script, and nothing to fetch. */
#include <sys/param.h>

#include "print/call_tree.h"

#define WIDTH 1200
#define MARGIN 10
#define ROW_HEIGHT 20
#define TOP 62
#define CHARACTER_WIDTH 7.3

struct canvas {
	FILE *file;
	const struct call_tree *tree;
	size_t bottom; /* where the programs' boxes start */
};

/* Writes TEXT, or at most ROOM characters of it. */
static void put_text(FILE *file, const char *text, size_t room)
{
	auto_free char *safe = text_safe(text);
	bool cut = utf8_count(safe) > room;
	size_t length;

	for (const char *at = safe; *at && room > (cut ? 2 : 0); at += length, room--) {
		length = utf8_length(at, strlen(at));
		if (strchr("<>&\"'", *at))
			fprintf(file, "&#%d;", *at);
		else if (starts_with(at, "\xef\xbf\xbe") ||
			 starts_with(at, "\xef\xbf\xbf")) /* XML forbids U+FFFE and U+FFFF */
			fputc('?', file);
		else
			fwrite(at, 1, length, file);
	}
	fputs(cut ? ".." : "", file);
}

static void put_box(const struct canvas *canvas, const struct call_node *node, size_t depth,
		    double x, double width)
{
	const struct call_label *label = &node->label;
	const struct call_count *count = &node->total;
	static const char *const colours[] = {
		[CALL_FUNCTION] = "#f2a65a", [CALL_LINE] = "#f7dc9c", [CALL_KERNEL] = "#a9c9ea"
	};
	auto_free char *text =
		xasprintf("%s%s%s", label->name, label->source ? "  " : "", label->source ?: "");
	const struct call_count *total = &canvas->tree->nodes.at[CALL_TREE_ROOT].total;
	size_t y = canvas->bottom - depth * ROW_HEIGHT,
	       room = (size_t)(MAX(width - 6, 0) / CHARACTER_WIDTH);
	FILE *file = canvas->file;

	fputs("<g><title>", file);
	put_text(file, text, SIZE_MAX);
	fprintf(file, "\n%llu %s", (unsigned long long)count->samples,
		canvas->tree->exact ? canvas->tree->event : "samples");
	if (canvas->tree->show_shares)
		fprintf(file, ", %.1f%%", 100 * (double)count->weight / (double)total->weight);
	fprintf(file,
		"</title><rect x=\"%.2f\" y=\"%zu\" width=\"%.2f\" height=\"%d\" fill=\"%s\"/>", x,
		y, width, ROW_HEIGHT, colours[label->kind]);
	if (room >= 4) {
		fprintf(file, "<text x=\"%.2f\" y=\"%zu\">", x + 3, y + 14);
		put_text(file, text, room);
		fputs("</text>", file);
	}
	fputs("</g>\n", file);
}

static double width_of(const struct call_tree *tree, const struct call_count *count)
{
	return (WIDTH - 2 * MARGIN) * (double)count->weight /
	       (double)MAX(tree->nodes.at[CALL_TREE_ROOT].total.weight, 1);
}

/* Draws the children of PARENT, whose box starts at X. */
static void put_children(const struct canvas *canvas, const struct call_node *parent, size_t depth,
			 double x)
{
	const struct call_tree *tree = canvas->tree;

	x += width_of(tree, &parent->own);
	for (size_t at = parent->first_child; at; at = tree->nodes.at[at].next_sibling) {
		const struct call_node *node = &tree->nodes.at[at];

		put_box(canvas, node, depth, x, width_of(tree, &node->total));
		put_children(canvas, node, depth + 1, x);
		x += width_of(tree, &node->total);
	}
}

static size_t depth_below(const struct call_tree *tree, size_t parent)
{
	size_t deepest = 0;

	for (size_t at = tree->nodes.at[parent].first_child; at;
	     at = tree->nodes.at[at].next_sibling) {
		size_t depth = 1 + depth_below(tree, at);

		deepest = MAX(deepest, depth);
	}
	return deepest;
}

void call_tree_write_svg(const struct call_tree *tree, FILE *file)
{
	size_t deepest = depth_below(tree, CALL_TREE_ROOT);
	size_t height = TOP + MAX(deepest, 1) * ROW_HEIGHT + MARGIN;
	struct canvas canvas = { .file = file,
				 .tree = tree,
				 .bottom = height - MARGIN - ROW_HEIGHT };

	fprintf(file,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%zu\" viewBox=\"0 0 %d %zu\" font-family=\"monospace\" font-size=\"12\">\n"
		"<style>g rect{stroke:#fff;stroke-width:1}g:hover rect{stroke:#222}text{fill:#1a1a1a;white-space:pre}</style>\n"
		"<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n<text x=\"%d\" y=\"24\" font-size=\"16\">",
		WIDTH, height, WIDTH, height, MARGIN);
	put_text(file, tree->title, SIZE_MAX);
	fprintf(file, "</text>\n<text x=\"%d\" y=\"44\">", MARGIN);
	put_text(
		file,
		tree->caveat ?:
			"Width is the share. Orange: BPF functions. Yellow: their lines. Blue: helpers, and what they call. Point at a box for its figures.",
		SIZE_MAX);
	fputs("</text>\n", file);
	put_children(&canvas, tree->nodes.at, 0, MARGIN);
	fputs("</svg>\n", file);
}
