#include "count/output.h"

#include <math.h>

#include "count/coverage.h"
#include "print/table.h"

const struct cost_names count_names = { .key = "insns_per_run",
					.old_key = "old_insns_per_run",
					.heading = "per run",
					.unit = "instructions",
					.decimals = 2 };

static void print_calls(struct out *out, const struct count_result *result, uint64_t runs)
{
	enum {
		INDENT,
		PER_RUN,
		COUNT,
		HELPER,
		MAP
	};
	static const struct column columns[] = {
		[INDENT] = { .heading = "", .width = 1 },
		[PER_RUN] = { .heading = "per run",
			      .key = "per_run",
			      .right = true,
			      .decimals = 2,
			      .json_decimals = COST_JSON_DECIMALS },
		[COUNT] = { .heading = "calls", .key = "count", .right = true },
		[HELPER] = { .heading = "helper", .key = "helper" },
		[MAP] = { .heading = "map", .key = "map" },
	};
	cleanup(table_done) struct table table;

	table_init(&table, out, columns, ARRAY_SIZE(columns));
	for (size_t i = 0; runs && i < result->calls.len; i++) {
		const struct helper_count *call = &result->calls.at[i];

		table_add_row(&table, 0);
		table_put_number(&table, PER_RUN, (double)call->count / (double)runs);
		table_put_number(&table, COUNT, (double)call->count);
		table_put_text(&table, HELPER, call->helper);
		table_put_text(&table, MAP, call->map);
	}
	if (out->json || table.rows.len)
		table_print(&table, "calls");
}

static void print_result(struct out *out, const struct object_costs *object,
			 const struct program_cost *cost, const struct count_result *result,
			 bool is_new, bool lists_lines)
{
	bool known = !result->unavailable, has_lines;
	auto_vec struct coverage coverage = {};
	auto_free char *never_run = NULL;

	vec_each(part, &cost->parts)
		coverage_add(&coverage, part->code, &object->inlines, part->each);
	coverage_finish(&coverage);
	has_lines = coverage.len && !result->refused;
	out_object(out, "");
	out_string(out, "name", "%s", cost->name);
	out_string(out, "file", " in %s: ", object->path);
	out_real(out, "insns_per_run", NULL, program_cost_value(cost), COST_JSON_DECIMALS);
	out_real(out, "insns", NULL, result->refused ? NAN : (double)program_cost_total(cost), 0);
	out_real(out, "runs", NULL, result->refused ? NAN : (double)cost->runs, 0);
	out_real(out, "lines_run", NULL, has_lines ? (double)coverage_lines_run(&coverage) : NAN,
		 0);
	out_real(out, "lines", NULL, has_lines ? (double)coverage.len : NAN, 0);
	if (known)
		out_text(out, "%.2f instructions per run, in %llu run%s", program_cost_value(cost),
			 (unsigned long long)cost->runs, cost->runs == 1 ? "" : "s");
	else
		out_string(out, "unavailable", "<not counted>: %s", result->unavailable);
	if (known && has_lines)
		out_text(out, "; %zu of %zu lines ran", coverage_lines_run(&coverage),
			 coverage.len);
	if (is_new && !isnan(program_cost_change(cost)))
		out_real(out, "change_percent", "; %+.2f%%", program_cost_change(cost),
			 COST_JSON_DECIMALS);
	out_text(out, "\n");
	never_run = coverage_never_run(&coverage);
	if (known && lists_lines && *never_run)
		out_string(out, NULL, "   never ran: %s\n", never_run);
	print_calls(out, result, cost->runs);
	out_end(out);
}

void out_count(struct out *out, const struct count *count, enum cost_by by)
{
	const struct costs *costs = &count->costs;

	out_object(out, NULL);
	out_array(out, "results");
	for (size_t i = 0; i < costs->count; i++)
		for (size_t j = 0; j < costs->objects[i].programs.len; j++)
			print_result(out, &costs->objects[i], &costs->objects[i].programs.at[j],
				     &count->sides[i].results.at[j], i == 1, costs->count == 1);
	out_end(out);
	out_cost_rows(out, costs, by, &count_names);
	out_text(
		out,
		"\nAn instruction is not a nanosecond: a helper's call counts as one, however long it takes.\n");
	out_end(out);
}

void count_write_lcov(const struct count *count, FILE *file)
{
	auto_vec struct coverage coverage = {};

	vec_each(program, &count->sides[0].object.programs) {
		auto_free uint64_t *each =
			(*program)->refusal ? NULL : counted_insns(*program, true);

		if (each)
			coverage_add(&coverage, &(*program)->code, &count->costs.objects[0].inlines,
				     each);
	}
	coverage_finish(&coverage);
	coverage_write_lcov(&coverage, file);
}
