#include "bench/output.h"

#include <math.h>

#include "base/text.h"
#include "kernel/retval.h"
#include "print/table.h"

#define LARGE_DOUBT 0.25
#define LARGE_DOUBT_NS 25

static void put_result(struct json_writer *writer, const struct bench_result *result)
{
	const struct prog *prog = &result->target.prog;

	json_write_object(writer);
	json_write_string(json_write_key(writer, "name"), prog->name);
	json_write_string(json_write_key(writer, "file"), result->target.spec->path);
	json_write_double(json_write_key(writer, "ns_per_run"), result->timing.own.mean, 2);
	json_write_double(json_write_key(writer, "ns_per_run_error"), result->timing.own.error, 2);
	json_write_double(json_write_key(writer, "ns_overhead"), result->timing.overhead, 2);
	json_write_retval_counts(json_write_key(writer, "retvals"), &result->retvals,
				 prog->info.type);
	json_write_u64(json_write_key(writer, "rewritten"), result->rewritten);
	json_write_optional(json_write_key(writer, "verified_insns"), prog->info.verified_insns,
			    prog->info.verified_insns);
	json_write_optional(json_write_key(writer, "bytes_jited"), prog->info.jited_prog_len,
			    prog->info.jited_prog_len);
	json_write_double(json_write_key(writer, "instructions_per_run"), result->instructions, 1);
	if (result->no_instructions)
		json_write_string(json_write_key(writer, "instructions_unavailable"),
				  result->no_instructions);
	json_write_end(writer);
}

void json_write_change(struct json_writer *writer, const struct change *change)
{
	json_write_double(json_write_key(writer, "change_percent"),
			  change->verdict ? change->percent : NAN, 2);
	json_write_double(json_write_key(writer, "change_percent_error"),
			  change->verdict ? change->percent_error : NAN, 2);
	json_write_double(json_write_key(writer, "change_ns"), change->verdict ? change->ns : NAN,
			  2);
	json_write_string(json_write_key(writer, "verdict"), verdict_names[change->verdict]);
}

static void put_json(struct json_writer *writer, const struct bench *bench,
		     const struct baseline *baseline)
{
	json_write_object(writer);
	json_write_array(json_write_key(writer, "results"));
	for (size_t i = 0; i < bench->count; i++)
		put_result(writer, &bench->results[i]);
	json_write_end(writer);
	json_write_change(writer, &bench->change);
	if (baseline)
		json_write_double(json_write_key(writer, "baseline_ns_per_run"),
				  baseline->timing.own.mean, 2);
	json_write_u64(json_write_key(writer, "different_retvals"), bench->different_retvals);
	json_write_u64(json_write_key(writer, "different_packets"), bench->different_packets);
	json_write_u64(json_write_key(writer, "packets"),
		       bench->packets.bytes.len ? bench->n_packets : 0);
	json_write_u64(json_write_key(writer, "skipped"),
		       bench->packets.too_short + bench->packets.too_long);
	json_write_u64(json_write_key(writer, "rounds"), bench->results->own_rounds.len);
	json_write_u64(json_write_key(writer, "cpu"), bench->cpu);
	json_write_end(writer);
}

enum {
	PROGRAM,
	TIME,
	ERROR,
	OVERHEAD,
	INSTRUCTIONS,
	VERIFIED,
	JITED,
	RETURNS
};

static const struct column columns[] = {
	[PROGRAM] = { .heading = "program" },
	[TIME] = { .heading = "ns a run", .right = true, .decimals = 1 },
	[ERROR] = { .heading = "+/-99%", .right = true, .decimals = 1 },
	[OVERHEAD] = { .heading = "overhead", .right = true, .decimals = 1 },
	[INSTRUCTIONS] = { .heading = "instructions",
			   .right = true,
			   .decimals = 1,
			   .missing = "<not counted>" },
	[VERIFIED] = { .heading = "verified", .right = true },
	[JITED] = { .heading = "JIT", .right = true, .unit = "B" },
	[RETURNS] = { .heading = "returns" },
};

static void add_timing(struct table *table, const struct timing *timing)
{
	table_add_row(table, 0);
	table_put_number(table, TIME, timing->own.mean);
	table_put_number(table, ERROR, timing->own.error);
	table_put_number(table, OVERHEAD, timing->overhead);
}

static void show_result(struct table *table, const struct bench_result *result)
{
	const struct prog *prog = &result->target.prog;
	auto_free char *retvals = retval_counts_text(&result->retvals, prog->info.type);

	add_timing(table, &result->timing);
	if (result->target.spec->path)
		table_put_format(table, PROGRAM, "%s (%s)", prog->name, result->target.spec->path);
	else
		table_put_format(table, PROGRAM, "%s (id %u)", prog->name, prog->info.id);
	table_put_number(table, INSTRUCTIONS, result->instructions);
	table_put_number(table, VERIFIED,
			 prog->info.verified_insns ? (double)prog->info.verified_insns : NAN);
	table_put_number(table, JITED, prog->info.jited_prog_len);
	table_put_text(table, RETURNS, retvals);
}

static void show_plain(struct out *out, const struct bench *bench, const struct baseline *baseline)
{
	const struct change *change = &bench->change;
	cleanup(table_done) struct table table;

	table_init(&table, out, columns, ARRAY_SIZE(columns));
	if (baseline) {
		add_timing(&table, &baseline->timing);
		table_put_format(&table, PROGRAM, "%s (baseline)", baseline->name);
	}
	for (size_t i = 0; i < bench->count; i++)
		show_result(&table, &bench->results[i]);
	table_print(&table, NULL);
	out_text(out, "%zu rounds on CPU %d", bench->results->own_rounds.len, bench->cpu);
	if (bench->packets.bytes.len)
		out_text(out, ", over %zu packet%s", bench->packets.all.len,
			 bench->packets.all.len == 1 ? "" : "s");
	if (bench->n_packets > bench->packets.all.len)
		out_text(out, " of the %llu", (unsigned long long)bench->n_packets);
	if (bench->results[bench->count - 1].no_instructions)
		out_string(out, NULL, "; no instructions: %s",
			   bench->results[bench->count - 1].no_instructions);
	out_text(out, "\n");
	if (change->verdict)
		out_text(out, "\n%s: %+.1f ns", verdict_names[change->verdict], change->ns);
	if (change->verdict && !isnan(change->percent_error))
		out_text(out, ", %+.1f%% +/-%.1f%%", change->percent, change->percent_error);
	if (change->verdict == VERDICT_SAME && fabs(change->percent) > 100 * bench->resolution &&
	    fabs(change->ns) <= MIN_CHANGE_NS)
		out_text(out, ", which is under %g ns", MIN_CHANGE_NS);
	if (change->verdict)
		out_text(out, "%s\n",
			 bench->first_difference ? ", but THE TWO DO NOT DO THE SAME" : "");
}

static void warn_of_doubts(const struct bench *bench, const struct baseline *then)
{
	cleanup(baseline_done) struct baseline now = {};

	packets_warn(&bench->packets);
	for (size_t i = 0; i < bench->count; i++) {
		const struct estimate *own = &bench->results[i].timing.own;

		if (own->doubt > fmax(LARGE_DOUBT * own->mean, LARGE_DOUBT_NS))
			log_warning(
				"a few very slow runs move the mean of %s by %.1f ns, and are left out as stalls of the machine; if the program causes them, a longer 'duration' will show it",
				bench->results[i].target.prog.name, own->doubt);
	}
	baseline_of(&now, bench);
	for (size_t i = 0; then && i < N_CIRCUMSTANCES; i++)
		if (circumstance_differs(then, &now, i))
			log_warning("the baseline's %s differs: it was %s, and is %s",
				    circumstance_names[i], then->circumstances[i],
				    now.circumstances[i]);
	if (then && !streq(then->name, now.name))
		log_warning("the baseline is of another program, %s", then->name);
	if (bench->first_difference)
		log_warning(
			"THE TWO PROGRAMS DIFFER: in their verdict on %llu packets, and in their output on %llu; the first is packet %u",
			(unsigned long long)bench->different_retvals,
			(unsigned long long)bench->different_packets, bench->first_difference);
}

void out_bench(struct out *out, const struct bench *bench, const struct baseline *baseline)
{
	warn_of_doubts(bench, baseline);
	if (out->json)
		put_json(&out->writer, bench, baseline);
	else
		show_plain(out, bench, baseline);
}
