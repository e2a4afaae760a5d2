#include <math.h>
#include <sys/param.h>

#include "base/text.h"
#include "print/grid.h"
#include "record/output.h"

#define SHOWN_ROWS 20

static double percent(uint64_t part, uint64_t whole)
{
	return whole ? 100.0 * (double)part / (double)whole : NAN;
}

static void show_counts(struct out *out, const struct sampled *sampled, bool whole_machine)
{
	out_string(out, NULL, "%s: ", sampled->name);
	if (event_needs_counter(&sampled->event) && !sampled->running_ns && !sampled->samples) {
		out_text(
			out,
			"<not counted>: it never got onto the PMU. Either what it follows never ran, or " PMU_IS_FULL
			"\n");
		return;
	}
	out_text(out, "%llu samples", (unsigned long long)sampled->samples);
	if (whole_machine && streq(sampled->event.generic, "cpu-clock"))
		out_text(out, ", none from code that runs with interrupts off");
	if (sampled->filter.count) {
		struct filter_counts counts = sample_prog_counts(&sampled->prog);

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

static void show_functions(struct out *out, const struct recording *recording, size_t event)
{
	uint64_t total = recording->tap.events.at[event].samples, rest = total;
	struct grid grid = { .out = out };
	size_t shown = 0;

	vec_each(row, &recording->functions.rows) {
		struct location_names names =
			symbolizer_names(&recording->symbolizer, &row->key.from);

		if (row->key.event != event || shown == SHOWN_ROWS)
			continue;
		if (!shown++)
			grid_heading(&grid, "  share", "samples", "symbol", "object");
		grid_cellf(&grid, "%6.1f%%", percent(row->count, total));
		grid_cellf(&grid, "%7llu", (unsigned long long)row->count);
		grid_cellf(&grid, "%s", names.symbol ?: "[unknown]");
		grid_cellf(&grid, "%s", names.object);
		grid_end_row(&grid);
		rest -= row->count;
	}
	if (shown && rest) {
		grid_cellf(&grid, "%6.1f%%", percent(rest, total));
		grid_cellf(&grid, "%7llu", (unsigned long long)rest);
		grid_cellf(&grid, "(the others)");
		grid_end_row(&grid);
	}
	grid_end(&grid);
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

static void end_cell(struct grid *grid, const struct location_names *names)
{
	if (names->line)
		grid_cellf(grid, "%s (%s:%u)", names->symbol, basename(names->line->file),
			   names->line->number);
	else
		grid_cellf(grid, "%s", names->symbol ?: names->object);
}

static void show_pair(struct grid *grid, const struct ranked *pair, uint64_t total,
		      const struct symbolizer *symbolizer)
{
	struct location_names from = symbolizer_names(symbolizer, &pair->key.from);
	struct location_names to = symbolizer_names(symbolizer, &pair->key.to);
	double missed = percent(pair->mispredicted, pair->predicted + pair->mispredicted);
	struct json_writer *writer = &grid->out->writer;

	if (grid->out->json) {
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
	grid_cellf(grid, "%6.1f%%", percent(pair->count, total));
	grid_cellf(grid, "%8llu", (unsigned long long)pair->count);
	grid_cellf(grid, isnan(missed) ? "           -" : "%11.1f%%", missed);
	end_cell(grid, &from);
	end_cell(grid, &to);
	if (from.line)
		grid_cellf(grid, "%s", from.line->source);
	grid_end_row(grid);
}

void out_branches(struct out *out, const struct branches *branches,
		  const struct symbolizer *symbolizer)
{
	const struct ranking *pairs = &branches->pairs;
	struct grid grid = { .out = out };

	if (pairs->total && !out->json)
		grid_heading(&grid, "  share", "branches", "mispredicted", "from", "to");
	for (size_t i = 0; i < (out->json ? pairs->rows.len : MIN(pairs->rows.len, SHOWN_ROWS));
	     i++)
		show_pair(&grid, &pairs->rows.at[i], pairs->total, symbolizer);
	grid_end(&grid);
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
	warn_of(recording->tap.lost, "samples or other records were lost; lower -F, or raise -c");
	warn_of(recording->tap.throttled,
		"times, the kernel paused an event that sampled too often");
	warn_of(recording->lost_records, "records were lost, as a perf buffer was full");
	warn_of(feeds_lost_printks(&recording->feeds), "bpf_printk() messages were lost");
	warn_of(branches->lost, "samples' branch records were lost");
	warn_of(branches->failed, failed);
	warn_of(branches->malformed, "samples' branch records were no whole number of entries");
}

void out_record_summary(struct out *out, const struct recording *recording)
{
	struct out aside = { .writer.file = stderr }, *text = out->json ? &aside : out;

	for (size_t i = N_WATCHING_EVENTS; i < recording->tap.events.len; i++) {
		show_functions(text, recording, i);
		show_counts(text, &recording->tap.events.at[i], !recording->tap.target.pid);
	}
	if (recording->sampling.branches)
		out_branches(out, &recording->branches, &recording->symbolizer);
	if (recording->path)
		out_string(text, NULL, "wrote %s, for perf report and perf script\n",
			   recording->path);
	show_losses(recording);
}
