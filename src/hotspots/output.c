#include "hotspots/output.h"

#include <math.h>

#include "base/clock.h"
#include "base/text.h"
#include "print/table.h"

static void name_unseen(const struct hotspots *hotspots, char *names, size_t size)
{
	vec_each(image, &hotspots->code.images) {
		auto_free char *name = xasprintf("%s (id %u)", image->name, image->prog_id);

		if (ids_contain(&hotspots->unseen, image->prog_id))
			text_list(names, size, name);
	}
}

char *hotspots_caveat(const struct hotspots *hotspots)
{
	char note[2048] = "", names[1024] = "";

	if (hotspots->cpus.changed)
		TEXT_APPEND(note, "; " CPUS_CHANGED);
	if (hotspots->total.samples < ENOUGH_SAMPLES)
		TEXT_APPEND(
			note,
			"; too few samples for percentages: %llu landed in the programs, and it takes %d; sample for longer, under more load, or with a higher 'freq'",
			(unsigned long long)hotspots->total.samples, ENOUGH_SAMPLES);
	name_unseen(hotspots, names, sizeof(names));
	if (*names)
		TEXT_APPEND(
			note,
			"; these programs ran, but no sample landed in them: %s. They ran very little, or with interrupts off, where %s cannot see them; 'prog profile' and 'prog top' can measure them",
			names, hotspots->event);
	if (hotspots->session.throttled)
		TEXT_APPEND(
			note,
			"; the kernel throttled the sampling, which may skew the shares; use a lower 'freq'");
	return *note ? must(strdup(note + strlen("; "))) : NULL;
}

enum {
	SHARE,
	CPU,
	SAMPLES,
	OWNER,
	PROGRAM,
	PROG_ID,
	PROG_NAME,
	HELPER,
	FUNC,
	LOCATION,
	FILE_NAME,
	LINE,
	SOURCE_TEXT,
	SOURCE,
	INSN,
	LAST_INSN,
	INSN_ESTIMATED
};

static void init_table(struct table *table, struct out *out, enum hot_by by)
{
	bool has_lines = by == HOT_BY_LINE || by == HOT_BY_INSN;
	const struct column columns[] = {
		[SHARE] = { .heading = "share",
			    .key = "percent",
			    .right = true,
			    .width = 7,
			    .unit = "%",
			    .decimals = 1,
			    .json_decimals = 2 },
		[CPU] = { .heading = "of a CPU",
			  .key = "cpu_percent",
			  .right = true,
			  .unit = "%",
			  .decimals = 1,
			  .json_decimals = 2 },
		[OWNER] = { .heading = "owner", .key = "owner" },
		[SAMPLES] = { .heading = "samples", .key = "samples", .right = true },
		[PROGRAM] = { .heading = "program" },
		[PROG_ID] = { .key = "prog_id" },
		[PROG_NAME] = { .key = "prog_name" },
		[HELPER] = { .heading = by == HOT_BY_HELPER ? "helper" : NULL,
			     .key = "helper",
			     .missing = "(its own code)" },
		[FUNC] = { .heading = has_lines || by == HOT_BY_FUNC ? "function" : NULL,
			   .key = "func" },
		[LOCATION] = { .heading = by == HOT_BY_LINE ? "line" :
					  has_lines	    ? "instructions" :
							      NULL },
		[FILE_NAME] = { .key = "file" },
		[LINE] = { .key = "line" },
		[SOURCE_TEXT] = { .heading = has_lines ? "source" : NULL },
		[SOURCE] = { .key = "source" },
		[INSN] = { .key = "insn" },
		[LAST_INSN] = { .key = "last_insn" },
		[INSN_ESTIMATED] = { .key = "insn_estimated" },
	};

	table_init(table, out, columns, ARRAY_SIZE(columns));
}

static void put_line(struct table *table, const struct hot_row *row, enum hot_by by)
{
	const struct image_line *line = row->source.line;
	auto_free char *label = line_label(line, row->insn);

	if (by == HOT_BY_INSN && line)
		table_put_format(table, LOCATION, "insn %u..%u %s", line->insn, line->last_insn,
				 label);
	else
		table_put_text(table, LOCATION, label);
	table_put_text(table, FILE_NAME, line ? line->file : NULL);
	table_put_number(table, LINE, line ? (double)line->number : NAN);
	table_put_text(table, SOURCE, line ? line->source : NULL);
	if (line)
		table_put_text(table, SOURCE_TEXT,
			       line->number ? line->source :
					      "(code that the compiler gave no line)");
	if (by == HOT_BY_LINE && line)
		return;
	table_put_number(table, INSN,
			 line		   ? (double)line->insn :
			 row->insn == NONE ? NAN :
					     (double)row->insn);
	table_put_number(table, LAST_INSN, line ? (double)line->last_insn : NAN);
	table_put_bool(table, INSN_ESTIMATED, !line);
}

/* The generic name of the sampled event, however the user spelt it. It may be empty. */
static const char *generic_name(const struct hotspots *hotspots)
{
	return hotspots->session.events.at->source.event.generic;
}

static bool weighs_time(const struct hotspots *hotspots)
{
	return ends_with(generic_name(hotspots), "-clock");
}

/* An estimate. Only samples of a clock or of cycles stand for time. */
static double cpu_percent_of(const struct hotspots *hotspots, const struct hot_row *row)
{
	double ns = (double)row->weight;

	if (streq(generic_name(hotspots), "cycles"))
		ns = (double)row->samples * SECOND / (double)hotspots->hz;
	else if (!weighs_time(hotspots))
		return NAN;
	return isnan(row->percent) ? NAN : 100 * ns / (double)(hotspots->ended - hotspots->began);
}

static void print_rows(struct out *out, const struct hotspots *hotspots,
		       const struct ownerships *owners, enum hot_by by)
{
	auto_vec struct hot_rows rows = {};
	cleanup(table_done) struct table table;

	hot_rows_rank(&rows, hotspots, by);
	init_table(&table, out, by);
	vec_each(row, &rows) {
		const struct image *image = row->source.image;

		table_add_row(&table, 0);
		table_put_number(&table, SHARE, row->percent);
		table_put_number(&table, CPU, cpu_percent_of(hotspots, row));
		table_put_text(&table, OWNER, ownership_of(&owners->progs, image->prog_id)->owner);
		table_put_number(&table, SAMPLES, (double)row->samples);
		table_put_format(&table, PROGRAM, "%s (id %u)", image->name, image->prog_id);
		table_put_number(&table, PROG_ID, image->prog_id ? (double)image->prog_id : NAN);
		table_put_text(&table, PROG_NAME, image->name);
		if (by == HOT_BY_HELPER)
			table_put_text(&table, HELPER, row->helper);
		else if (by != HOT_BY_PROG)
			table_put_text(&table, FUNC, row->source.func);
		if (by == HOT_BY_LINE || by == HOT_BY_INSN)
			put_line(&table, row, by);
	}
	table_print(&table, "rows");
}

void out_hotspots(struct out *out, const struct hotspots *hotspots, const struct ownerships *owners,
		  enum hot_by by)
{
	double seconds = (double)(hotspots->ended - hotspots->began) / SECOND;
	auto_free char *caveat = hotspots_caveat(hotspots);

	out_object(out, NULL);
	print_rows(out, hotspots, owners, by);
	out_u64(out, "samples", "%llu samples", hotspots->total.samples);
	out_string(out, "event", " of %s", hotspots->event);
	out_u64(out, "freq", " at %llu Hz", hotspots->hz);
	out_real(out, "seconds", " in %.2f s", seconds, 6);
	out_u64(out, "elsewhere", "; %llu elsewhere", hotspots->elsewhere);
	out_u64(out, "unresolved", ", %llu unresolved", hotspots->unresolved);
	out_u64(out, "lost", ", %llu lost\n", hotspots->session.lost);
	out_array(out, "unseen_prog_ids");
	vec_each(id, &hotspots->unseen)
		out_u64(out, "", NULL, *id);
	out_end(out);
	if (caveat)
		out_string(out, "note", NULL, caveat);
	out_end(out);
}

/* Adds the nodes for a call and its callers, and returns the last one. */
static size_t add_nodes(struct call_tree *tree, const struct hotspots *hotspots, uint32_t number,
			enum hot_by by)
{
	const struct call *call = hotspots_call(hotspots, number);
	struct frame_source at = hotspots_frame_source(hotspots, &call->frame);
	struct call_label label = { .kind = at.image ? CALL_FUNCTION : CALL_KERNEL,
				    .name = at.image ? at.image->funcs.at[call->frame.func].name :
						       at.func };
	size_t node = CALL_TREE_ROOT;
	auto_free char *name = NULL;

	/* A chain that does not reach the program's entry is put under the program's name. */
	if (call->caller != NONE)
		node = add_nodes(tree, hotspots, call->caller, by);
	else if (at.image && call->frame.func != 0)
		node = call_tree_child(tree, node, &(struct call_label){ .name = at.image->name });
	if (node != CALL_TREE_ROOT && (by == HOT_BY_PROG || (by == HOT_BY_FUNC && !at.image)))
		return node;
	node = call_tree_child(tree, node, &label);
	if (by != HOT_BY_PROG)
		node = inlined_add_to_tree(tree, node, at.inlined);
	if (!at.image || (by != HOT_BY_LINE && by != HOT_BY_INSN))
		return node;
	name = by == HOT_BY_INSN && at.line ? xasprintf("insn %u", at.line->insn) :
					      line_label(at.line, call->frame.insn);
	label = (struct call_label){ .kind = CALL_LINE, .name = name };
	if (at.line) {
		label.file = at.line->file;
		label.line = at.line->number;
		label.source = at.line->source;
	}
	return call_tree_child(tree, node, &label);
}

void hotspots_write(const struct hotspots *hotspots, enum hot_by by, call_tree_writer write,
		    FILE *file)
{
	auto_free char *caveat = hotspots_caveat(hotspots);
	auto_free char *title =
		xasprintf("%s in BPF programs: %llu samples, %llu unresolved, %llu lost",
			  hotspots->event, (unsigned long long)hotspots->total.samples,
			  (unsigned long long)hotspots->unresolved,
			  (unsigned long long)hotspots->session.lost);
	cleanup(call_tree_done) struct call_tree tree;

	call_tree_init(&tree);
	tree.event = hotspots->event;
	tree.weighs_time = weighs_time(hotspots);
	tree.show_shares = hotspots->total.samples >= ENOUGH_SAMPLES;
	tree.title = title;
	tree.caveat = caveat;
	tree.duration = hotspots->ended - hotspots->began;
	for (uint32_t number = 0; number < hotspots->counts.len; number++)
		if (hotspots->counts.at[number].samples)
			call_tree_count(&tree, add_nodes(&tree, hotspots, number, by),
					hotspots->counts.at[number]);
	write(&tree, file);
}
