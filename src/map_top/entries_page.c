#include "map_top/entries_page.h"

#include <sys/param.h>

#include "base/clock.h"
#include "maps/entry_output.h"
#include "maps/query.h"
#include "print/screen.h"

#define FIRST_ROW 2

/*
 * Finding a few entries in a large, empty map is slow. The pause between reads is therefore this
 * many times as long as the last read took.
 */
#define PAUSE_FACTOR 200

static int print_entries(struct out *out, uint32_t id, struct error *err)
{
	cleanup(typed_map_close) struct typed_map typed = TYPED_MAP_INIT;
	cleanup(entry_output_close) struct entry_output entries = {};
	cleanup(query_close) struct query query = {};
	int ret = typed_map_adopt(&typed, object_open_id(&map_kind, id, err), err);

	ret = ret   ?:
		      query_open(&query, &typed,
				 &(struct query_spec){ .limit = MAX(screen_rows(), 1) }, err);
	if (!ret)
		ret = entry_output_open(&entries, out, STYLE_TABLE, &typed.schema,
					typed.schema.value_has_btf, err);
	while (ret >= 0 && (ret = query_step(&query, err)) > 0)
		for (uint32_t i = 0; i < query.batch.count; i++)
			entry_output_start(&entries, query_key(&query, i), query_value(&query, i));
	return ret;
}

static void read_page(struct entries_page *page, uint32_t id)
{
	auto_free struct out *out = xcalloc(1, sizeof(*out));
	uint64_t began = now_ns();
	struct error why;
	size_t size;

	entries_page_reset(page);
	out->human = true;
	out->writer.file = must(open_memstream(&page->text, &size));
	if (print_entries(out, id, &why))
		text_put_safely(out->writer.file, why.message, "");
	fclose(out->writer.file);
	page->next_read = now_ns() + MAX(SECOND / 2, PAUSE_FACTOR * (now_ns() - began));
}

void entries_page_draw(struct entries_page *page, const struct map_monitor *monitor, uint64_t id,
		       bool paused)
{
	const struct map_level *level = map_level_of(&monitor->levels, id);
	const char *line;

	if (!level) {
		screen_put(0, SCREEN_BOLD, "Map %llu has gone.", (unsigned long long)id);
		return;
	}
	if (!page->text || (!paused && now_ns() >= page->next_read))
		read_page(page, id);
	screen_put(0, SCREEN_BOLD, "%s (id %llu), %s: its first entries%s", level->name,
		   (unsigned long long)id, map_type_name(level->type), paused ? "  [paused]" : "");
	line = page->text;
	for (int row = FIRST_ROW; *line && row < screen_rows() - 1; row++) {
		int length = (int)strcspn(line, "\n");

		screen_put(row, SCREEN_PLAIN, "%.*s", length, line);
		line += length + (line[length] == '\n');
	}
}

void entries_page_reset(struct entries_page *page)
{
	free(take_ptr(page->text));
}
