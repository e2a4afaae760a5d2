#include "hotspots/hot_rows.h"

#include <math.h>

#include "base/search.h"
#include "base/text.h"

struct ranking {
	const struct hotspots *hotspots;
	enum hot_by by;
	struct hot_rows *rows;
	struct keyset keys;    /* a frame for each row, with only what tells rows apart */
	VEC(size_t) last_call; /* for each row, the last call whose samples it was given */
};

/* One source line can have many line info records. The first of them is used as the line's key. */
static uint32_t first_record_of_line(const struct frame_source *source)
{
	const struct image_line *line = source->image->lines.at;

	while (line->number != source->line->number || !streq(line->file, source->line->file))
		line++;
	return line - source->image->lines.at;
}

/* Likewise, an inlined function's key is its first record, wherever it was inlined. */
static uint32_t first_record_of_inlined(const struct hotspots *hotspots, uint32_t image,
					const char *name)
{
	for (uint32_t line = 0;; line++) {
		const struct inlined_call *call = inlined_lines_at(&hotspots->inlined, image, line);

		if (call && streq(call->name, name))
			return line;
	}
}

static struct frame key_of(const struct ranking *ranking, struct frame frame,
			   const struct frame_source *source, uint32_t helper)
{
	if (ranking->by == HOT_BY_LINE && source->line)
		frame.line = first_record_of_line(source);
	if (ranking->by == HOT_BY_LINE || ranking->by == HOT_BY_INSN)
		return frame;
	if (ranking->by == HOT_BY_FUNC && source->inlined)
		return (struct frame){ .image = frame.image,
				       .line = first_record_of_inlined(ranking->hotspots,
								       frame.image, source->func) };
	return (struct frame){ .image = frame.image,
			       .func = ranking->by == HOT_BY_FUNC ? frame.func : 0,
			       .line = ranking->by == HOT_BY_HELPER ? helper : NONE,
			       .insn = NONE };
}

/* CALLEE is the kernel's frame that FRAME called, or NULL. */
static void credit(struct ranking *ranking, size_t call, const struct frame *frame,
		   const struct frame *callee)
{
	const struct hotspots *hotspots = ranking->hotspots;
	struct frame_source source = hotspots_frame_source(hotspots, frame);
	struct frame key = key_of(ranking, *frame, &source, callee ? callee->func + 1 : NONE);
	size_t index = keyset_add(&ranking->keys, &key);
	struct hot_row *row;

	if (index == ranking->rows->len) {
		*vec_add(ranking->rows) = (struct hot_row){
			.source = source,
			.helper = callee ? hotspots_frame_source(hotspots, callee).func : NULL,
			.insn = frame->insn
		};
		*vec_add(&ranking->last_call) = SIZE_MAX;
	}
	if (ranking->last_call.at[index] == call)
		return;
	ranking->last_call.at[index] = call;
	row = &ranking->rows->at[index];
	row->samples += hotspots->counts.at[call].samples;
	row->weight += hotspots->counts.at[call].weight;
}

static void credit_chain(struct ranking *ranking, size_t last)
{
	const struct frame *callee = NULL;

	for (uint32_t number = last; number != NONE;) {
		const struct call *call = hotspots_call(ranking->hotspots, number);

		number = call->caller;
		if (call->frame.image == NONE) {
			callee = &call->frame;
			continue;
		}
		credit(ranking, last, &call->frame, callee);
		if (ranking->by != HOT_BY_LINE || call->frame.line == NONE)
			return;
	}
}

static int hottest_first(const void *a, const void *b)
{
	const struct hot_row *x = a, *y = b;

	return COMPARE(y->weight, x->weight);
}

void hot_rows_rank(struct hot_rows *rows, const struct hotspots *hotspots, enum hot_by by)
{
	struct ranking ranking = { .hotspots = hotspots,
				   .by = by,
				   .rows = rows,
				   .keys = { .key_size = sizeof(struct frame) } };
	bool enough = hotspots->total.samples >= ENOUGH_SAMPLES;

	for (size_t call = 0; call < hotspots->counts.len; call++)
		if (hotspots->counts.at[call].samples)
			credit_chain(&ranking, call);
	vec_each(row, rows)
		row->percent =
			enough ? 100 * (double)row->weight / (double)hotspots->total.weight : NAN;
	vec_sort(rows, hottest_first);
	keyset_done(&ranking.keys);
	vec_done(&ranking.last_call);
}

char *line_label(const struct image_line *line, uint32_t insn)
{
	if (line)
		return xasprintf("%s:%u", basename(line->file), line->number);
	return insn == NONE ? xasprintf("?") : xasprintf("insn ~%u", insn);
}
