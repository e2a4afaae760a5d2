#include "costs/rows.h"

#include <math.h>

#include "base/search.h"
#include "costs/source_walk.h"

/* A row of one object, with what identifies it in the other. */
struct item {
	struct cost_row row;
	const char *program; /* empty for the entry itself, whose name may differ */
	const char *file;    /* without its directory, and empty if the other object lacks it */
	bool paired;
};

struct items {
	struct item *at;
	size_t len, cap;
};

static int compare_text(const char *a, const char *b)
{
	return strcmp(a ?: "", b ?: "");
}

static int by_location(const void *a, const void *b)
{
	const struct cost_row *x = a, *y = b;
	int order = strcmp(x->name, y->name) ?: COMPARE(!x->line, !y->line);

	if (!order && x->line)
		order = strcmp(x->line->file, y->line->file) ?:
				COMPARE(x->line->number, y->line->number);
	return order ?: COMPARE(x->position, y->position) ?: compare_text(x->func, y->func);
}

static void add_part(struct items *items, const struct object_costs *object,
		     const struct cost_part *part, enum cost_by by)
{
	struct source_walk walk = { .code = part->code, .inlines = &object->inlines };

	if (by == COST_BY_PROG)
		vec_add(items)->row =
			(struct cost_row){ .name = part->code->name, .value = (double)part->total };
	while (by != COST_BY_PROG && part->each && source_walk_next(&walk)) {
		struct cost_row *row = &vec_add(items)->row;

		*row = (struct cost_row){ .name = part->code->name,
					  .func = source_walk_func(&walk),
					  .line = by == COST_BY_LINE ? walk.line : NULL,
					  .value = (double)part->each[walk.at] };
		if (by == COST_BY_LINE && !walk.line) {
			row->insn = &part->code->insns.at[walk.at];
			row->position = walk.at;
		}
	}
}

static void add_program(struct items *items, const struct object_costs *object,
			const struct program_cost *program, enum cost_by by)
{
	size_t kept = 0;

	vec_each(part, &program->parts)
		add_part(items, object, part, by);
	vec_sort(items, by_location);
	vec_each(item, items) {
		if (kept && !by_location(&items->at[kept - 1], item))
			items->at[kept - 1].row.value += item->row.value;
		else
			items->at[kept++] = *item;
	}
	items->len = kept;
	vec_each(item, items) {
		item->row.entry = program->name;
		item->row.value /= (double)program->runs;
		item->row.old = NAN;
		item->program = streq(item->row.name, program->name) ? "" : item->row.name;
		item->file = item->row.line ? basename(item->row.line->file) : "";
	}
}

static bool has_file(const struct items *items, const char *file)
{
	vec_each(item, items)
		if (item->row.line && streq(basename(item->row.line->file), file))
			return true;
	return false;
}

/* So that old.c and new.c, or a file that was renamed, are compared with each other. */
static void forget_unshared_files(struct items *items, const struct items *other)
{
	const char *last = "";
	bool shared = false;

	vec_each(item, items) {
		if (!streq(item->file, last))
			shared = has_file(other, last = item->file);
		if (!shared)
			item->file = "";
	}
}

/* Jumps and addresses move with the code around them, so an instruction is known by the rest. */
static int compare_insns(const struct bpf_insn *x, const struct bpf_insn *y)
{
	return COMPARE(x->code, y->code)	       ?:
		       COMPARE(x->dst_reg, y->dst_reg) ?:
							 COMPARE(x->src_reg, y->src_reg);
}

static int by_text(const struct item *x, const struct item *y)
{
	const struct cost_row *a = &x->row, *b = &y->row;
	int order = strcmp(x->program, y->program) ?: COMPARE(!a->line, !b->line);

	if (order)
		return order;
	if (a->line)
		return strcmp(x->file, y->file) ?: strcmp(a->line->source, b->line->source);
	if (a->insn && b->insn)
		return compare_insns(a->insn, b->insn);
	return compare_text(streq_or_null(a->func, a->name) ? "" : a->func,
			    streq_or_null(b->func, b->name) ? "" : b->func);
}

static int by_text_and_value(const struct item *x, const struct item *y)
{
	return by_text(x, y) ?: COMPARE(x->row.value, y->row.value);
}

typedef int (*item_order)(const struct item *x, const struct item *y);

static int then_by_location(const void *a, const void *b, void *order)
{
	return (*(item_order *)order)(a, b) ?: by_location(a, b);
}

/* Pairs the items that are equal in ORDER. Several that are equal pair up by their locations. */
static void pair_by(struct items *old, struct items *new, item_order order)
{
	if (!old->len || !new->len)
		return;
	qsort_r(old->at, old->len, sizeof(*old->at), then_by_location, (void *)&order);
	qsort_r(new->at, new->len, sizeof(*new->at), then_by_location, (void *)&order);
	for (size_t i = 0, j = 0; i < old->len && j < new->len;) {
		struct item *before = &old->at[i], *after = &new->at[j];
		int step = before->paired ? -1 : after->paired ? 1 : order(before, after);

		if (!step) {
			before->paired = after->paired = true;
			after->row.old = before->row.value;
		}
		i += step <= 0;
		j += step >= 0;
	}
}

/* A text such as "return XDP_DROP;" is on many lines. Those whose cost is unchanged pair first. */
static void compare_items(struct items *old, struct items *new)
{
	forget_unshared_files(old, new);
	forget_unshared_files(new, old);
	pair_by(old, new, by_text_and_value);
	pair_by(old, new, by_text);
	vec_each(item, new)
		if (!item->paired)
			item->row.old = 0;
	vec_each(item, old) {
		if (item->paired)
			continue;
		item->row.old = item->row.value;
		item->row.value = 0;
		*vec_add(new) = *item;
	}
}

static int by_size(const void *a, const void *b)
{
	const struct cost_row *x = a, *y = b;
	double first = isnan(x->old) ? 0 : fabs(x->value - x->old);
	double second = isnan(y->old) ? 0 : fabs(y->value - y->old);

	return COMPARE(second, first)		   ?:
		       COMPARE(y->value, x->value) ?:
		       strcmp(x->entry, y->entry)  ?:
						     by_location(x, y);
}

void cost_rows_build(struct cost_rows *rows, const struct costs *costs, enum cost_by by)
{
	const struct object_costs *object = &costs->objects[costs->count - 1];

	vec_each(program, &object->programs) {
		auto_vec struct items old = {};
		auto_vec struct items new = {};

		if (!program->runs || program->is_tail_called)
			continue;
		add_program(&new, object, program, by);
		if (program->other && program->other->runs) {
			add_program(&old, &costs->objects[0], program->other, by);
			compare_items(&old, &new);
		}
		vec_each(item, &new) {
			item->row.entry = program->name;
			*vec_add(rows) = item->row;
		}
	}
	vec_sort(rows, by_size);
}
