#include "costs/output.h"

#include <math.h>

#include "code/insn.h"
#include "costs/source_walk.h"
#include "print/table.h"

enum {
	CHANGE,
	OLD,
	VALUE,
	ENTRY,
	NAME,
	FUNC,
	LOCATION,
	FILE_NAME,
	LINE,
	INSN,
	SOURCE
};

static bool has_tail_calls(const struct cost_rows *rows)
{
	vec_each(row, rows)
		if (!streq(row->entry, row->name) && row->value)
			return true;
	return false;
}

static void init_table(struct table *table, struct out *out, const struct costs *costs,
		       const struct cost_rows *rows, enum cost_by by,
		       const struct cost_names *names)
{
	bool compared = costs->count == 2;
	bool several = costs->objects[costs->count - 1].programs.len > 1;
	bool chained = has_tail_calls(rows);
	int json_decimals = names->decimals ? COST_JSON_DECIMALS : 0;
	const struct column columns[] = {
		[CHANGE] = { .heading = compared ? "change" : NULL, .right = true },
		[OLD] = { .heading = compared ? "before" : NULL,
			  .key = names->old_key,
			  .right = true,
			  .decimals = names->decimals,
			  .json_decimals = json_decimals },
		[VALUE] = { .heading = names->heading,
			    .key = names->key,
			    .right = true,
			    .decimals = names->decimals,
			    .json_decimals = json_decimals },
		[ENTRY] = { .heading = several && chained ? "entry" : NULL, .key = "entry" },
		[NAME] = { .heading = several || chained || by == COST_BY_PROG ? "program" : NULL,
			   .key = "name" },
		[FUNC] = { .heading = by != COST_BY_PROG ? "function" : NULL, .key = "func" },
		[LOCATION] = { .heading = by == COST_BY_LINE ? "line" : NULL },
		[FILE_NAME] = { .key = "file" },
		[LINE] = { .key = "line" },
		[INSN] = { .key = "insn" },
		[SOURCE] = { .heading = by == COST_BY_LINE ? "source" : NULL, .key = "source" },
	};

	table_init(table, out, columns, ARRAY_SIZE(columns));
}

static void put_line(struct table *table, const struct cost_row *row)
{
	const struct linked_line *line = row->line;
	char text[INSN_TEXT_SIZE];

	table_put_text(table, FILE_NAME, line ? line->file : NULL);
	table_put_number(table, LINE, line ? (double)line->number : NAN);
	if (line) {
		table_put_format(table, LOCATION, "%s:%u", basename(line->file), line->number);
		table_put_text(table, SOURCE,
			       line->number || table->out->json ?
				       line->source :
				       "(code that the compiler gave no line)");
		return;
	}
	insn_text_unverified(row->insn, text);
	table_put_format(table, LOCATION, "insn %zu", row->position);
	table_put_number(table, INSN, (double)row->position);
	table_put_text(table, SOURCE, text);
}

static bool is_idle(const struct cost_row *row)
{
	return row->value == (isnan(row->old) ? 0 : row->old);
}

void out_cost_rows(struct out *out, const struct costs *costs, enum cost_by by,
		   const struct cost_names *names)
{
	const struct program_cost *worst = costs_worst(costs);
	auto_vec struct cost_rows rows = {};
	cleanup(table_done) struct table table;
	size_t idle = 0;

	cost_rows_build(&rows, costs, by);
	init_table(&table, out, costs, &rows, by, names);
	vec_each(row, &rows) {
		if (!out->json && is_idle(row)) {
			idle++;
			continue;
		}
		table_add_row(&table, 0);
		if (!isnan(row->old))
			table_put_format(&table, CHANGE, "%+.*f", names->decimals,
					 row->value - row->old);
		table_put_number(&table, OLD, row->old);
		table_put_number(&table, VALUE, row->value);
		table_put_text(&table, ENTRY, row->entry);
		table_put_text(&table, NAME, row->name);
		if (by != COST_BY_PROG)
			table_put_text(&table, FUNC, row->func);
		if (by == COST_BY_LINE)
			put_line(&table, row);
	}
	out_real(out, "change_percent", NULL, worst ? program_cost_change(worst) : NAN,
		 COST_JSON_DECIMALS);
	if (rows.len)
		out_text(out, "\n");
	if (out->json || idle < rows.len)
		table_print(&table, "rows");
	if (idle)
		out_text(out, "%zu row%s with no %s left out.\n", idle, idle == 1 ? "" : "s",
			 costs->count == 2 ? "change" : names->unit);
}

#define SEVERAL_CALLERS SIZE_MAX

/*
 * The walk places a function before it meets the calls that follow that function in the code. So
 * any of those that ran must be known in advance.
 */
static void mark_later_calls(size_t *callers, const struct cost_part *part)
{
	size_t target;

	for (size_t at = 0; at < part->code->insns.len; at++)
		if (part->each[at] && linked_refers_to_func(part->code, at, &target) &&
		    target <= at)
			callers[linked_func_at(part->code, target)] = SEVERAL_CALLERS;
}

/*
 * The numbers do not say who called a function. One that is called from a single place goes below
 * that place in the tree, and any other directly below its program.
 */
static void add_part(struct call_tree *tree, size_t root, const struct object_costs *object,
		     const struct cost_part *part, enum cost_by by)
{
	const struct linked_code *code = part->code;
	struct source_walk walk = { .code = code, .inlines = &object->inlines };
	auto_free size_t *callers = xcalloc(code->funcs.len, sizeof(*callers));
	size_t func_node = root, target;

	mark_later_calls(callers, part);
	while (source_walk_next(&walk)) {
		size_t node, caller = callers[walk.func];
		uint64_t count = part->each[walk.at];
		bool calls = linked_refers_to_func(code, walk.at, &target);

		if (walk.func && walk.at == code->funcs.at[walk.func].first)
			func_node = call_tree_child(
				tree, caller && caller != SEVERAL_CALLERS ? caller : root,
				&(struct call_label){ .name = code->funcs.at[walk.func].name });
		if (!count)
			continue;
		node = inlined_add_to_tree(tree, func_node, walk.inlined);
		if (calls) {
			size_t *known = &callers[linked_func_at(code, target)];

			*known = !*known || *known == node ? node : SEVERAL_CALLERS;
		}
		if (by == COST_BY_LINE && walk.line) {
			auto_free char *name =
				xasprintf("%s:%u", basename(walk.line->file), walk.line->number);

			node = call_tree_child(tree, node,
					       &(struct call_label){ .kind = CALL_LINE,
								     .name = name,
								     .file = walk.line->file,
								     .source = walk.line->source,
								     .line = walk.line->number });
		}
		call_tree_count(tree, node,
				(struct call_count){ .samples = count, .weight = count });
	}
}

void costs_write_tree(const struct costs *costs, enum cost_by by, const char *unit,
		      const char *caveat, call_tree_writer write, FILE *file)
{
	const struct object_costs *object = &costs->objects[0];
	auto_free char *title = xasprintf("%s in %s", unit, object->path);
	cleanup(call_tree_done) struct call_tree tree;

	call_tree_init(&tree);
	tree.event = unit;
	tree.exact = tree.show_shares = true;
	tree.title = title;
	tree.caveat = caveat;
	vec_each(program, &object->programs) {
		if (program->is_tail_called)
			continue;
		vec_each(part, &program->parts) {
			size_t node =
				call_tree_child(&tree, CALL_TREE_ROOT,
						&(struct call_label){ .name = program->name });

			if (!streq(part->code->name, program->name))
				node = call_tree_child(
					&tree, node,
					&(struct call_label){ .name = part->code->name });
			if (by != COST_BY_PROG && part->each)
				add_part(&tree, node, object, part, by);
			else
				call_tree_count(&tree, node,
						(struct call_count){ .samples = part->total,
								     .weight = part->total });
		}
	}
	write(&tree, file);
}
