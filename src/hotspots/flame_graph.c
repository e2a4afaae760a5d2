/* A flame graph as SVG, with tooltips, no script, and nothing to fetch. */
#include <sys/param.h>

#include "base/text.h"
#include "hotspots/output.h"
#include "hotspots/stacks.h"

#define WIDTH 1200
#define MARGIN 10
#define ROW_HEIGHT 20
#define TOP 62
#define CHARACTER_WIDTH 7.3

struct canvas {
	FILE *file;
	const struct hotspots *hotspots;
	size_t bottom; /* where the programs' boxes start */
};

/* Writes TEXT, or at most ROOM characters of it. */
static void put_text(FILE *file, const char *text, size_t room)
{
	auto_free char *safe = text_safe(text);
	bool cut = strlen(safe) > room;
	size_t length;

	for (const char *at = safe; *at && room > (cut ? 2 : 0); at += length, room--) {
		length = utf8_length(at, strlen(at));
		if (strchr("<>&\"'", *at))
			fprintf(file, "&#%d;", *at);
		else if (starts_with(at, "\xef\xbf\xbe") ||
			 starts_with(at, "\xef\xbf\xbf")) /* XML has no such */
			fputc('?', file);
		else
			fwrite(at, 1, length, file);
	}
	fputs(cut ? ".." : "", file);
}

static void put_box(const struct canvas *canvas, const struct label *label, size_t depth, double x,
		    double width, const struct call_count *count)
{
	static const char *const colours[] = {
		[LABEL_FUNCTION] = "#f2a65a", [LABEL_LINE] = "#f7dc9c", [LABEL_KERNEL] = "#a9c9ea"
	};
	auto_free char *text =
		xasprintf("%s%s%s", label->name, label->source ? "  " : "", label->source ?: "");
	const struct call_count *total = &canvas->hotspots->total;
	size_t y = canvas->bottom - depth * ROW_HEIGHT,
	       room = (size_t)(MAX(width - 6, 0) / CHARACTER_WIDTH);
	FILE *file = canvas->file;

	fputs("<g><title>", file);
	put_text(file, text, SIZE_MAX);
	fprintf(file, "\n%llu samples", (unsigned long long)count->samples);
	if (total->samples >= ENOUGH_SAMPLES)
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

/* The stacks from FIRST to END have their labels below DEPTH in common, and start at X. */
static void put_level(const struct canvas *canvas, const struct stack *first,
		      const struct stack *end, size_t depth, double x)
{
	while (first < end) {
		const struct label *label =
			depth < first->labels.len ? &first->labels.at[depth] : NULL;
		struct call_count count = first->count;
		const struct stack *next = first + 1;
		double width;

		for (; label && next < end && streq(next->labels.at[depth].name, label->name);
		     next++) {
			count.samples += next->count.samples;
			count.weight += next->count.weight;
		}
		width = (WIDTH - 2 * MARGIN) * (double)count.weight /
			(double)MAX(canvas->hotspots->total.weight, 1);
		if (label) {
			put_box(canvas, label, depth, x, width, &count);
			put_level(canvas, first, next, depth + 1, x);
		}
		x += width;
		first = next;
	}
}

void write_flame_graph(FILE *file, const struct hotspots *hotspots, enum hot_by by)
{
	auto_free char *caveat = hotspots_caveat(hotspots);
	cleanup(stacks_done) struct stacks stacks = {};
	size_t deepest = 1, height;

	stacks_gather(&stacks, hotspots, by);
	vec_each(stack, &stacks)
		deepest = MAX(deepest, stack->labels.len);
	height = TOP + deepest * ROW_HEIGHT + MARGIN;
	fprintf(file,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%zu\" viewBox=\"0 0 %d %zu\" font-family=\"monospace\" font-size=\"12\">\n"
		"<style>g rect{stroke:#fff;stroke-width:1}g:hover rect{stroke:#222}text{fill:#1a1a1a;white-space:pre}</style>\n"
		"<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n<text x=\"%d\" y=\"24\" font-size=\"16\">",
		WIDTH, height, WIDTH, height, MARGIN);
	put_text(file, hotspots->event, SIZE_MAX);
	fprintf(file,
		" in BPF programs: %llu samples, %llu unresolved, %llu lost</text>\n<text x=\"%d\" y=\"44\">",
		(unsigned long long)hotspots->total.samples,
		(unsigned long long)hotspots->unresolved,
		(unsigned long long)hotspots->sampler.lost, MARGIN);
	put_text(
		file,
		caveat ?:
			"Width is the share. Orange: BPF functions. Yellow: their lines. Blue: helpers, and what they call. Point at a box for its figures.",
		SIZE_MAX);
	fputs("</text>\n", file);
	if (stacks.len)
		put_level(&(struct canvas){ .file = file,
					    .hotspots = hotspots,
					    .bottom = height - MARGIN - ROW_HEIGHT },
			  stacks.at, stacks.at + stacks.len, 0, MARGIN);
	fputs("</svg>\n", file);
}
