#include "hotspots/stacks.h"

#include "base/search.h"
#include "base/text.h"
#include "hotspots/output.h"

/* Adds the labels of a call and its callers. */
static void add_labels(struct stack *stack, const struct hotspots *hotspots, uint32_t number,
		       enum hot_by by)
{
	const struct call *call = hotspots_call(hotspots, number);
	struct frame_source source = hotspots_frame_source(hotspots, &call->frame);
	auto_free char *line = NULL;

	if (call->caller != NONE)
		add_labels(stack, hotspots, call->caller, by);
	else if (call->frame.func != 0) /* the chain broke before the program's entry */
		*vec_add(&stack->labels) = (struct label){ .name = text_safe(source.image->name) };
	if (stack->labels.len && (by == HOT_BY_PROG || (by == HOT_BY_FUNC && !source.image)))
		return;
	*vec_add(&stack->labels) =
		(struct label){ .name = text_safe(source.func),
				.source = NULL,
				.kind = source.image ? LABEL_FUNCTION : LABEL_KERNEL };
	if (!source.image || (by != HOT_BY_LINE && by != HOT_BY_INSN))
		return;
	line = by == HOT_BY_INSN && source.line ? xasprintf("insn %u", source.line->insn) :
						  line_label(source.line, call->frame.insn);
	*vec_add(&stack->labels) =
		(struct label){ .name = text_safe(line),
				.source = source.line ? source.line->source : NULL,
				.kind = LABEL_LINE };
}

static int by_labels(const void *a, const void *b)
{
	const struct stack *x = a, *y = b;

	for (size_t i = 0; i < x->labels.len && i < y->labels.len; i++) {
		int order = strverscmp(x->labels.at[i].name, y->labels.at[i].name);

		if (order)
			return order;
	}
	return (x->labels.len > y->labels.len) - (x->labels.len < y->labels.len);
}

static void stack_done(struct stack *stack)
{
	vec_each(label, &stack->labels)
		free(label->name);
	vec_done(&stack->labels);
}

void stacks_gather(struct stacks *stacks, const struct hotspots *hotspots, enum hot_by by)
{
	size_t kept = 0;

	for (uint32_t number = 0; number < hotspots->counts.len; number++) {
		struct stack *stack = hotspots->counts.at[number].samples ? vec_add(stacks) : NULL;

		if (!stack)
			continue;
		stack->count = hotspots->counts.at[number];
		add_labels(stack, hotspots, number, by);
	}
	vec_sort(stacks, by_labels);
	vec_each(stack, stacks) {
		if (!kept || by_labels(&stacks->at[kept - 1], stack)) {
			stacks->at[kept++] = *stack;
			continue;
		}
		stacks->at[kept - 1].count.samples += stack->count.samples;
		stacks->at[kept - 1].count.weight += stack->count.weight;
		stack_done(stack);
	}
	stacks->len = kept;
}

void stacks_done(struct stacks *stacks)
{
	vec_each(stack, stacks)
		stack_done(stack);
	vec_done(stacks);
}

void write_folded(FILE *file, const struct hotspots *hotspots, enum hot_by by)
{
	cleanup(stacks_done) struct stacks stacks = {};

	stacks_gather(&stacks, hotspots, by);
	vec_each(stack, &stacks) {
		vec_each(label, &stack->labels) {
			fputs(label == stack->labels.at ? "" : ";", file);
			for (const char *at = label->name; *at; at++)
				fprintf(file, *at == ';' ? "\\x%02x" : "%c", *at);
		}
		fprintf(file, " %llu\n", (unsigned long long)stack->count.samples);
	}
}
