#include "map_watch/map_watch.h"

#include "base/clock.h"
#include "map_watch/movers.h"
#include "maps/comparer.h"
#include "maps/difference.h"
#include "print/units.h"
#include "value/where.h"

struct watching {
	const struct typed_map *typed;
	struct out *out;
	struct where where;
	struct entry_set entries;
	uint64_t read_at;
	double timestamp;
	struct watch watch;
	struct screen_list view;
	struct movers movers;
};

static void watching_done(struct watching *watching)
{
	screen_list_close(&watching->view);
	movers_done(&watching->movers);
	watch_close(&watching->watch);
	entry_set_done(&watching->entries);
	where_done(&watching->where);
}

/* An entry that starts or ceases to meet the conditions has changed, and is shown as it is. */
static void on_difference(void *context, const void *key, const void *old, const void *new)
{
	struct watching *watching = context;
	struct out *out = watching->out;

	if (!(old && where_holds(&watching->where, key, old)) &&
	    !(new && where_holds(&watching->where, key, new)))
		return;
	if (watching->view.is_open) {
		movers_add(&watching->movers, key, old, new);
		return;
	}
	out_object(out, NULL);
	out_real(out, "timestamp", NULL, watching->timestamp, 3);
	out_difference(out, &watching->typed->schema, time_of_day(watching->timestamp).text, key,
		       old, new);
	out_end(out);
	if (out->json)
		json_write_newline(&out->writer);
}

static int read_entries(struct watching *watching, struct error *err)
{
	entry_set_init(&watching->entries, &watching->typed->schema, NULL, NULL);
	watching->read_at = now_ns();
	watching->timestamp = (double)clock_ns(CLOCK_REALTIME) / SECOND;
	return entry_set_add_map(&watching->entries, watching->typed, err);
}

static int end_period(struct watching *watching, struct error *err)
{
	cleanup(entry_set_done) struct entry_set old = watching->entries;
	cleanup(comparer_done) struct comparer comparer = { .old = &old,
							    .report = on_difference,
							    .context = watching };
	uint64_t before = watching->read_at;
	int ret = read_entries(watching, err);

	if (ret)
		return ret;
	if (watching->view.is_open)
		movers_start_period(&watching->movers,
				    (double)(watching->read_at - before) / SECOND);
	comparer_start(&comparer);
	comparer_add(&comparer, &watching->entries);
	comparer_finish(&comparer);
	screen_list_refresh(&watching->view);
	return out_flush(watching->out, err);
}

int map_watch_run(const struct typed_map *typed, const struct map_watch_opts *opts, struct out *out,
		  struct error *err)
{
	cleanup(watching_done) struct watching watching = { .typed = typed,
							    .out = out,
							    .watch = WATCH_INIT };
	int ret = opts->where ? where_parse(&watching.where, &typed->schema, opts->where, err) : 0;
	uint64_t began = now_ns();

	ret = ret ?: read_entries(&watching, err);
	ret = ret ?: watch_open(&watching.watch, err);
	if (!ret && !out->json)
		movers_open(&watching.movers, &typed->schema, &watching.view);
	for (uint64_t done = 0; !ret && done < opts->periods; done += !watching.view.paused) {
		if (!screen_list_wait(&watching.view, &watching.watch, began + opts->interval))
			break;
		ret = watching.view.paused ? 0 : end_period(&watching, err);
		began = next_period(began, opts->interval);
	}
	return ret;
}
