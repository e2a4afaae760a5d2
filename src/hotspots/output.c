#include "hotspots/output.h"

#include <math.h>

#include "base/clock.h"
#include "base/text.h"
#include "print/grid.h"

char *line_label(const struct image_line *line, uint32_t insn)
{
	if (line)
		return xasprintf("%s:%u", basename(line->file), line->number);
	return insn == NONE ? xasprintf("?") : xasprintf("insn ~%u", insn);
}

static void name_unseen(const struct hotspots *hotspots, char *names, size_t size)
{
	vec_each(image, &hotspots->code.images) {
		auto_free char *name = xasprintf("%s (id %u)", image->name, image->prog_id);

		if (ids_hold(&hotspots->unseen, image->prog_id))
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
			"; these programs ran, but no sample landed in them: %s. They ran very little, or with interrupts off, where %s cannot see them; 'prog profile' and 'prog top' do",
			names, hotspots->event);
	if (hotspots->sampler.throttled)
		TEXT_APPEND(
			note,
			"; the kernel throttled the sampling, which may skew the shares; use a lower 'freq'");
	return *note ? must(strdup(note + strlen("; "))) : NULL;
}

static void put_json_row(struct json_writer *writer, const struct hot_row *row, enum hot_by by)
{
	const struct image_line *line = row->source.line;

	json_write_object(writer);
	json_write_optional(json_write_key(writer, "prog_id"), row->source.image->prog_id,
			    row->source.image->prog_id);
	json_write_string(json_write_key(writer, "prog_name"), row->source.image->name);
	if (by == HOT_BY_HELPER)
		json_write_string(json_write_key(writer, "helper"), row->helper);
	else if (by != HOT_BY_PROG)
		json_write_string(json_write_key(writer, "func"), row->source.func);
	if (by == HOT_BY_LINE || by == HOT_BY_INSN) {
		json_write_string(json_write_key(writer, "file"), line ? line->file : NULL);
		json_write_optional(json_write_key(writer, "line"), line, line ? line->number : 0);
		json_write_string(json_write_key(writer, "source"), line ? line->source : NULL);
	}
	if (by == HOT_BY_INSN || (by == HOT_BY_LINE && !line)) {
		json_write_optional(json_write_key(writer, "insn"), line || row->insn != NONE,
				    line ? line->insn : row->insn);
		json_write_optional(json_write_key(writer, "last_insn"), line,
				    line ? line->last_insn : 0);
		json_write_bool(json_write_key(writer, "insn_estimated"), !line);
	}
	json_write_u64(json_write_key(writer, "samples"), row->samples);
	json_write_double(json_write_key(writer, "percent"), row->percent, 2);
	json_write_end(writer);
}

static void put_json(struct json_writer *writer, const struct hotspots *hotspots,
		     const struct hot_rows *rows, enum hot_by by)
{
	auto_free char *caveat = hotspots_caveat(hotspots);

	json_write_object(writer);
	json_write_string(json_write_key(writer, "event"), hotspots->event);
	json_write_u64(json_write_key(writer, "freq"), hotspots->hz);
	json_write_double(json_write_key(writer, "seconds"),
			  (double)(hotspots->ended - hotspots->began) / SECOND, 6);
	json_write_u64(json_write_key(writer, "samples"), hotspots->total.samples);
	json_write_u64(json_write_key(writer, "elsewhere"), hotspots->elsewhere);
	json_write_u64(json_write_key(writer, "unresolved"), hotspots->unresolved);
	json_write_u64(json_write_key(writer, "lost"), hotspots->sampler.lost);
	json_write_array(json_write_key(writer, "unseen_prog_ids"));
	vec_each(id, &hotspots->unseen)
		json_write_u64(writer, *id);
	json_write_end(writer);
	if (caveat)
		json_write_string(json_write_key(writer, "note"), caveat);
	json_write_array(json_write_key(writer, "rows"));
	vec_each(row, rows)
		put_json_row(writer, row, by);
	json_write_end(writer);
	json_write_end(writer);
}

static void put_plain_row(struct grid *grid, const struct hot_row *row, enum hot_by by)
{
	const struct image_line *line = row->source.line;
	auto_free char *label = line_label(line, row->insn);

	grid_cellf(grid, isnan(row->percent) ? "      -" : "%6.1f%%", row->percent);
	grid_cellf(grid, "%7llu", (unsigned long long)row->samples);
	grid_cellf(grid, "%s (id %u)", row->source.image->name, row->source.image->prog_id);
	if (by == HOT_BY_HELPER)
		grid_cellf(grid, "%s", row->helper ?: "(its own code)");
	else if (by != HOT_BY_PROG)
		grid_cellf(grid, "%s", row->source.func);
	if (by == HOT_BY_INSN && line)
		grid_cellf(grid, "insn %u..%u %s", line->insn, line->last_insn, label);
	else if (by == HOT_BY_LINE || by == HOT_BY_INSN)
		grid_cellf(grid, "%s", label);
	if (line && (by == HOT_BY_LINE || by == HOT_BY_INSN))
		grid_cellf(grid, "%s",
			   line->number ? line->source : "(code that the compiler gave no line)");
	grid_end_row(grid);
}

void out_hotspots(struct out *out, const struct hotspots *hotspots, enum hot_by by)
{
	static const char *const headings[][4] = {
		[HOT_BY_LINE] = { "function", "line", "source" },
		[HOT_BY_FUNC] = { "function" },
		[HOT_BY_HELPER] = { "helper" },
		[HOT_BY_INSN] = { "function", "instructions", "source" },
	};
	auto_vec struct hot_rows rows = {};
	struct grid grid = { .out = out };

	hot_rows_rank(&rows, hotspots, by);
	if (out->json) {
		put_json(&out->writer, hotspots, &rows, by);
		return;
	}
	grid_cellf(&grid, "  share");
	grid_cellf(&grid, "samples");
	grid_cellf(&grid, "program");
	for (const char *const *heading = headings[by]; *heading; heading++)
		grid_cellf(&grid, "%s", *heading);
	grid_end_row(&grid);
	vec_each(row, &rows)
		put_plain_row(&grid, row, by);
	grid_end(&grid);
	out_text(out, "%llu samples", (unsigned long long)hotspots->total.samples);
	out_string(out, NULL, " of %s", hotspots->event);
	out_text(out, " at %llu Hz in %.2f s; %llu elsewhere, %llu unresolved, %llu lost\n",
		 (unsigned long long)hotspots->hz,
		 (double)(hotspots->ended - hotspots->began) / SECOND,
		 (unsigned long long)hotspots->elsewhere, (unsigned long long)hotspots->unresolved,
		 (unsigned long long)hotspots->sampler.lost);
}
