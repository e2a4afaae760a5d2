#include "verify/output.h"

#include <math.h>

#include "print/table.h"

/* The verifier counts a few visits that it does not log, such as the one that hits the limit. */
#define ENOUGH_VISITS 0.95

const struct cost_names verify_names = {
	.key = "visits", .old_key = "old_visits", .heading = "visits", .unit = "visits"
};

static void list_if_visits_missing(char *names, size_t size, const struct program_cost *program)
{
	const struct cost_part *part = program->parts.at;
	auto_free char *name = NULL;
	uint64_t visits = 0;

	if (!part || !part->each)
		return;
	for (size_t at = 0; at < part->code->insns.len; at++)
		visits += part->each[at];
	name = xasprintf("%s (%llu of %llu)", program->name, (unsigned long long)visits,
			 (unsigned long long)part->total);
	if ((double)visits + 1 < ENOUGH_VISITS * (double)part->total)
		text_list(names, size, name);
}

char *verify_caveat(const struct verify *verify)
{
	char unlogged[768] = "", rejected[768] = "", caveat[2048] = "";

	for (size_t i = 0; i < verify->costs.count; i++) {
		const struct object_costs *object = &verify->costs.objects[i];

		vec_each(program, &object->programs) {
			auto_free char *name = xasprintf("%s in %s", program->name, object->path);

			list_if_visits_missing(unlogged, sizeof(unlogged), program);
			if (program->is_partial && program->runs && program->other)
				TEXT_LIST(rejected, name);
		}
	}
	if (*unlogged)
		TEXT_APPEND(
			caveat,
			"the verifier did not log all its visits, or its log was longer than 1 GB, so the rows are lower bounds: %s",
			unlogged);
	if (*rejected)
		TEXT_APPEND(
			caveat,
			"%sthe verifier stops at a rejection, so the visits of these programs are lower bounds in the comparison: %s",
			*caveat ? "; " : "", rejected);
	return *caveat ? xasprintf("%s", caveat) : NULL;
}

static void put_json(struct out *out, const char *path, const struct verify_result *result,
		     double change)
{
	const struct linked_line *line = result->line;

	out_object(out, "");
	out_string(out, "file", NULL, path);
	out_string(out, "name", NULL, result->code.name);
	out_bool(out, "accepted", NULL, result->accepted);
	out_real(out, "verified_insns", NULL, result->insns, 0);
	out_real(out, "limit_percent", NULL, verify_limit_percent(result), 4);
	out_real(out, "states", NULL, result->states, 0);
	out_real(out, "stack_depth", NULL, result->stack_depth, 0);
	out_real(out, "bytes_jited", NULL, result->bytes_jited, 0);
	if (!isnan(change))
		out_real(out, "change_percent", NULL, change, COST_JSON_DECIMALS);
	if (result->accepted) {
		json_write_null(json_write_key(&out->writer, "error"));
	} else {
		out_object(out, "error");
		out_string(out, "file", NULL, line ? line->file : NULL);
		out_real(out, "line", NULL, line ? (double)line->number : NAN, 0);
		out_string(out, "source", NULL, line ? line->source : NULL);
		out_string(out, "message", NULL, result->reason);
		out_string(out, "hint", NULL, result->advice);
		out_end(out);
	}
	out_end(out);
}

enum {
	NAME,
	OBJECT,
	VERDICT,
	INSNS,
	LIMIT,
	CHANGE,
	STATES,
	STACK,
	JITED
};

static void put_row(struct table *table, const char *path, const struct verify_result *result,
		    double change)
{
	table_add_row(table, table->rows.len);
	table_put_text(table, NAME, result->code.name);
	table_put_text(table, OBJECT, path);
	table_put_text(table, VERDICT,
		       result->accepted	    ? "accepted" :
		       isnan(result->insns) ? "not loaded" :
					      "rejected");
	table_put_number(table, INSNS, result->insns);
	table_put_number(table, LIMIT, verify_limit_percent(result));
	if (!isnan(change))
		table_put_format(table, CHANGE, "%+.2f%%", change);
	table_put_number(table, STATES, result->states);
	table_put_number(table, STACK, result->stack_depth);
	table_put_number(table, JITED, result->bytes_jited);
}

static void print_results(struct out *out, const struct verify *verify)
{
	bool compared = verify->costs.count == 2;
	const struct column columns[] = {
		[NAME] = { .heading = "program" },
		[OBJECT] = { .heading = compared ? "object" : NULL },
		[VERDICT] = { .heading = "verdict" },
		[INSNS] = { .heading = "instructions", .right = true },
		[LIMIT] = { .heading = "of the limit", .right = true, .unit = "%", .decimals = 2 },
		[CHANGE] = { .heading = compared ? "change" : NULL, .right = true },
		[STATES] = { .heading = "states", .right = true },
		[STACK] = { .heading = "stack", .right = true, .unit = " B" },
		[JITED] = { .heading = "machine code", .right = true, .unit = " B" },
	};
	cleanup(table_done) struct table table;

	table_init(&table, out, columns, ARRAY_SIZE(columns));
	out_array(out, "results");
	for (size_t i = 0; i < verify->costs.count; i++) {
		const struct object_costs *object = &verify->costs.objects[i];

		for (size_t j = 0; j < object->programs.len; j++) {
			double change = i ? program_cost_change(&object->programs.at[j]) : NAN;

			if (out->json)
				put_json(out, object->path, verify->results[i].at[j], change);
			else
				put_row(&table, object->path, verify->results[i].at[j], change);
		}
	}
	out_end(out);
	if (out->json)
		return;
	table_sort(&table, compared ? NAME : INSNS, NO_COLUMN);
	table_print(&table, NULL);
}

static void print_rejection(struct out *out, const char *path, const struct verify_result *result)
{
	const struct linked_line *line = result->line;

	out_string(out, NULL, "\n%s", result->code.name);
	out_string(out, NULL, " in %s: ", path);
	out_string(out, NULL, "%s\n", result->reason);
	if (line) {
		out_string(out, NULL, "   %s", line->file);
		out_text(out, ":%u: ", line->number);
		out_string(out, NULL, "%s\n", line->source);
	}
	if (result->advice)
		out_string(out, NULL, "   Hint: %s\n", result->advice);
}

void out_verify(struct out *out, const struct verify *verify, enum cost_by by)
{
	auto_free char *caveat = verify_caveat(verify);
	bool has_no_limit = false;

	out_object(out, NULL);
	print_results(out, verify);
	if (out->json || by != COST_BY_PROG)
		out_cost_rows(out, &verify->costs, by, &verify_names);
	for (size_t i = 0; i < verify->costs.count; i++) {
		vec_each(result, &verify->results[i]) {
			has_no_limit |= (*result)->insns > 0 && !(*result)->limit;
			if (!(*result)->accepted)
				print_rejection(out, verify->specs[i].path, *result);
		}
	}
	if (has_no_limit)
		out_string(
			out, "limit_note", "\nNote: %s.\n",
			"this kernel's verifier reports no limit, so the share is of the usual 1,000,000 instructions; another kernel's count may differ widely");
	if (caveat)
		out_string(out, "note", NULL, caveat);
	out_end(out);
}
