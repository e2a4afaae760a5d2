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

static void put_json_row(struct jw *jw, const struct hot_row *row, enum hot_by by)
{
	const struct image_line *line = row->place.line;

	jw_object(jw);
	jw_optional(jw_key(jw, "prog_id"), row->place.image->prog_id, row->place.image->prog_id);
	jw_string(jw_key(jw, "prog_name"), row->place.image->name);
	if (by == HOT_BY_HELPER)
		jw_string(jw_key(jw, "helper"), row->helper);
	else if (by != HOT_BY_PROG)
		jw_string(jw_key(jw, "func"), row->place.func);
	if (by == HOT_BY_LINE || by == HOT_BY_INSN) {
		jw_string(jw_key(jw, "file"), line ? line->file : NULL);
		jw_optional(jw_key(jw, "line"), line, line ? line->number : 0);
		jw_string(jw_key(jw, "source"), line ? line->source : NULL);
	}
	if (by == HOT_BY_INSN || (by == HOT_BY_LINE && !line)) {
		jw_optional(jw_key(jw, "insn"), line || row->insn != NONE,
			    line ? line->insn : row->insn);
		jw_optional(jw_key(jw, "last_insn"), line, line ? line->last_insn : 0);
		jw_bool(jw_key(jw, "insn_estimated"), !line);
	}
	jw_u64(jw_key(jw, "samples"), row->samples);
	jw_double(jw_key(jw, "percent"), row->percent, 2);
	jw_end(jw);
}

static void put_json(struct jw *jw, const struct hotspots *hotspots, const struct hot_rows *rows,
		     enum hot_by by)
{
	auto_free char *caveat = hotspots_caveat(hotspots);

	jw_object(jw);
	jw_string(jw_key(jw, "event"), hotspots->event);
	jw_u64(jw_key(jw, "freq"), hotspots->hz);
	jw_double(jw_key(jw, "seconds"), (double)(hotspots->ended - hotspots->began) / SECOND, 6);
	jw_u64(jw_key(jw, "samples"), hotspots->total.samples);
	jw_u64(jw_key(jw, "elsewhere"), hotspots->elsewhere);
	jw_u64(jw_key(jw, "unresolved"), hotspots->unresolved);
	jw_u64(jw_key(jw, "lost"), hotspots->sampler.lost);
	jw_array(jw_key(jw, "unseen_prog_ids"));
	vec_each(id, &hotspots->unseen)
		jw_u64(jw, *id);
	jw_end(jw);
	if (caveat)
		jw_string(jw_key(jw, "note"), caveat);
	jw_array(jw_key(jw, "rows"));
	vec_each(row, rows)
		put_json_row(jw, row, by);
	jw_end(jw);
	jw_end(jw);
}

static void put_plain_row(struct grid *grid, const struct hot_row *row, enum hot_by by)
{
	const struct image_line *line = row->place.line;
	auto_free char *label = line_label(line, row->insn);

	grid_cellf(grid, isnan(row->percent) ? "      -" : "%6.1f%%", row->percent);
	grid_cellf(grid, "%7llu", (unsigned long long)row->samples);
	grid_cellf(grid, "%s (id %u)", row->place.image->name, row->place.image->prog_id);
	if (by == HOT_BY_HELPER)
		grid_cellf(grid, "%s", row->helper ?: "(its own code)");
	else if (by != HOT_BY_PROG)
		grid_cellf(grid, "%s", row->place.func);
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
	struct grid grid = { out };

	hot_rows_rank(&rows, hotspots, by);
	if (out->json) {
		put_json(&out->jw, hotspots, &rows, by);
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
