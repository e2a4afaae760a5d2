#include <math.h>
#include <sys/param.h>

#include "base/text.h"
#include "print/table.h"
#include "record/output.h"

#define SHOWN_ROWS 20

static double percent(uint64_t part, uint64_t whole)
{
	return whole ? 100.0 * (double)part / (double)whole : NAN;
}

static void show_counts(struct out *out, const struct recording *recording, size_t event)
{
	const struct sampled_event *sampled = &recording->events.at[event];
	uint64_t samples = recording->session.events.at[event].samples;
	bool whole_machine = !recording->session.opts.pid;
	struct filter_counts counts;

	out_string(out, NULL, "%s: ", sampled->source.name);
	if (event_needs_counter(&sampled->source.event) && !sampled->running_ns && !samples) {
		out_text(
			out,
			"<not counted>: it never got onto the PMU. Either what it follows never ran, or " PMU_IS_FULL
			"\n");
		return;
	}
	out_text(out, "%llu samples", (unsigned long long)samples);
	if (whole_machine && streq(sampled->source.event.generic, "cpu-clock"))
		out_text(out, ", none from code that runs with interrupts off");
	if (sampled->filter.count && !sample_prog_counts(&sampled->prog, &counts)) {
		out_text(out, "; the filter's counts cannot be read");
	} else if (sampled->filter.count) {
		out_text(out, "; the filter kept %llu and dropped %llu", counts.kept,
			 counts.dropped);
		if (counts.unjudged)
			out_text(
				out,
				", and %llu more as this kernel is too old to show it their fields (it takes Linux 6.3)",
				counts.unjudged);
	}
	out_text(out, "\n");
}

static void add_function(struct table *table, uint64_t count, uint64_t total, const char *symbol,
			 const char *object)
{
	table_add_row(table, 0);
	table_put_number(table, 0, percent(count, total));
	table_put_number(table, 1, (double)count);
	table_put_text(table, 2, symbol);
	table_put_text(table, 3, object);
}

static void show_functions(struct out *out, const struct recording *recording, size_t event)
{
	static const struct column columns[] = {
		{ .heading = "share", .right = true, .width = 7, .decimals = 1, .unit = "%" },
		{ .heading = "samples", .right = true },
		{ .heading = "symbol", .missing = "[unknown]" },
		{ .heading = "object" },
	};
	uint64_t total = recording->session.events.at[event].samples, rest = total;
	cleanup(table_done) struct table table;

	table_init(&table, out, columns, ARRAY_SIZE(columns));
	vec_each(row, &recording->functions.rows) {
		struct location_names names =
			symbolizer_names(&recording->symbolizer, &row->key.from);

		if (row->key.event != event || table.rows.len == SHOWN_ROWS)
			continue;
		add_function(&table, row->count, total, names.symbol, names.object);
		rest -= row->count;
	}
	if (!table.rows.len)
		return;
	if (rest)
		add_function(&table, rest, total, "(the others)", "");
	table_print(&table, NULL);
}

static void put_end(struct json_writer *writer, const char *key, const struct location_names *names)
{
	json_write_object(json_write_key(writer, key));
	json_write_string(json_write_key(writer, "symbol"), names->symbol);
	json_write_string(json_write_key(writer, "object"), names->object);
	if (names->line) {
		json_write_string(json_write_key(writer, "file"), names->line->file);
		json_write_u64(json_write_key(writer, "line"), names->line->number);
		json_write_string(json_write_key(writer, "source"), names->line->source);
	}
	json_write_end(writer);
}

enum {
	SHARE,
	BRANCHES,
	MISPREDICTED,
	FROM,
	TO,
	SOURCE
};

static void put_end_cell(struct table *table, size_t column, const struct location_names *names)
{
	if (names->line)
		table_put_format(table, column, "%s (%s:%u)", names->symbol,
				 basename(names->line->file), names->line->number);
	else
		table_put_text(table, column, names->symbol ?: names->object);
}

static void show_pair(struct table *table, const struct ranked *pair, uint64_t total,
		      const struct symbolizer *symbolizer)
{
	struct location_names from = symbolizer_names(symbolizer, &pair->key.from);
	struct location_names to = symbolizer_names(symbolizer, &pair->key.to);
	double missed = percent(pair->mispredicted, pair->predicted + pair->mispredicted);
	struct json_writer *writer = &table->out->writer;

	if (table->out->json) {
		json_write_object(writer);
		put_end(writer, "from", &from);
		put_end(writer, "to", &to);
		json_write_u64(json_write_key(writer, "branches"), pair->count);
		json_write_double(json_write_key(writer, "percent"), percent(pair->count, total),
				  2);
		json_write_double(json_write_key(writer, "mispredicted_percent"), missed, 2);
		json_write_end(writer);
		json_write_newline(writer);
		return;
	}
	table_add_row(table, 0);
	table_put_number(table, SHARE, percent(pair->count, total));
	table_put_number(table, BRANCHES, (double)pair->count);
	table_put_number(table, MISPREDICTED, missed);
	put_end_cell(table, FROM, &from);
	put_end_cell(table, TO, &to);
	if (from.line)
		table_put_text(table, SOURCE, from.line->source);
}

void out_branches(struct out *out, const struct branches *branches,
		  const struct symbolizer *symbolizer)
{
	const struct ranking *pairs = &branches->pairs;
	static const struct column columns[] = {
		[SHARE] = { .heading = "share",
			    .right = true,
			    .width = 7,
			    .decimals = 1,
			    .unit = "%" },
		[BRANCHES] = { .heading = "branches", .right = true },
		[MISPREDICTED] = { .heading = "mispredicted",
				   .right = true,
				   .decimals = 1,
				   .unit = "%" },
		[FROM] = { .heading = "from" },
		[TO] = { .heading = "to" },
		[SOURCE] = { .heading = "" },
	};
	cleanup(table_done) struct table table;

	table_init(&table, out, columns, ARRAY_SIZE(columns));
	for (size_t i = 0; i < (out->json ? pairs->rows.len : MIN(pairs->rows.len, SHOWN_ROWS));
	     i++)
		show_pair(&table, &pairs->rows.at[i], pairs->total, symbolizer);
	if (table.rows.len)
		table_print(&table, NULL);
	out_text(out, "%llu branches in %llu samples; %llu samples had none\n",
		 (unsigned long long)pairs->total, (unsigned long long)branches->stacks,
		 (unsigned long long)branches->spurious);
}

static void warn_of(uint64_t count, const char *what)
{
	if (count)
		log_warning("%llu %s", (unsigned long long)count, what);
}

static void show_losses(const struct recording *recording)
{
	const struct branches *branches = &recording->branches;
	auto_free char *failed = xasprintf("samples' branch records could not be read: %s",
					   strerror(-branches->failure));

	if (recording->cpus.changed)
		log_warning(CPUS_CHANGED);
	warn_of(recording->session.lost,
		"samples or other records were lost; lower -F, or raise -c");
	warn_of(recording->session.throttled,
		"times, the kernel paused an event that sampled too often");
	warn_of(recording->lost_records, "records were lost, as a perf buffer was full");
	warn_of(feeds_lost_printks(&recording->feeds), "bpf_printk() messages were lost");
	warn_of(branches->lost, "samples' branch records were lost");
	warn_of(branches->failed, failed);
	warn_of(branches->malformed, "samples' branch records were not a whole number of entries");
}

void out_record_summary(struct out *out, const struct recording *recording)
{
	struct out aside = { .writer.file = stderr }, *text = out->json ? &aside : out;

	for (size_t i = 0; i < recording->events.len; i++) {
		show_functions(text, recording, i);
		show_counts(text, recording, i);
	}
	if (recording->sampling.branches)
		out_branches(out, &recording->branches, &recording->symbolizer);
	if (recording->path)
		out_string(text, NULL, "wrote %s, for perf report and perf script\n",
			   recording->path);
	show_losses(recording);
}
