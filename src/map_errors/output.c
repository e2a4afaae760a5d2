#include "map_errors/output.h"

#include <math.h>

#include "base/clock.h"
#include "print/table.h"

/* An LRU map evicts, and a ring buffer refuses a record, before it is quite full. */
#define NEARLY_FULL 90

enum {
	COUNT,
	ERROR,
	FULL,
	MAP,
	MAP_ID,
	MAP_NAME,
	PROGRAM,
	PROG_ID,
	PROG_NAME,
	LOCATION,
	FILE_NAME,
	LINE,
	SOURCE,
	LOWER_BOUND
};

static bool is_partial(const struct map_errors *errors)
{
	return errors->watched_ns + MILLISECOND < errors->total_ns;
}

static bool is_full(const struct map_level *level)
{
	return map_level_percent_full(level) >= NEARLY_FULL;
}

static void init_table(struct table *table, struct out *out, const struct map_errors *errors)
{
	bool has_failures = errors->failures.all.len, has_full = false;

	vec_each(level, &errors->unseen.all)
		has_full |= is_full(level);
	table_init(
		table, out,
		(const struct column[]){
			[COUNT] = { .heading = has_failures ? "count" : NULL,
				    .key = "count",
				    .right = true },
			[ERROR] = { .heading = "error", .key = "error" },
			[FULL] = { .heading = has_full ? "full" : NULL,
				   .key = "percent_full",
				   .right = true,
				   .unit = "%",
				   .decimals = 1,
				   .json_decimals = 3 },
			[MAP] = { .heading = "map" },
			[MAP_ID] = { .key = "map_id" },
			[MAP_NAME] = { .key = "map_name" },
			[PROGRAM] = { .heading = has_failures ? "program" : NULL },
			[PROG_ID] = { .key = "prog_id" },
			[PROG_NAME] = { .key = "prog_name" },
			[LOCATION] = { .heading = has_failures ? "line" : NULL },
			[FILE_NAME] = { .key = "file" },
			[LINE] = { .key = "line" },
			[SOURCE] = { .heading = has_failures ? "source" : NULL, .key = "source" },
			[LOWER_BOUND] = { .key = "lower_bound" },
		},
		LOWER_BOUND + 1);
}

static void add_row(struct table *table, const struct failure *failure, const char *error,
		    double count)
{
	table_add_row(table, failure->map_id);
	table_put_number(table, COUNT, count);
	table_put_text(table, ERROR, error);
	table_put_format(table, MAP, "%s (id %u)", failure->map_name ?: "?", failure->map_id);
	table_put_number(table, MAP_ID, failure->map_id);
	table_put_text(table, MAP_NAME, failure->map_name);
	if (failure->prog_id)
		table_put_format(table, PROGRAM, "%s (id %u)", failure->prog_name,
				 failure->prog_id);
	else if (!isnan(count))
		table_put_text(table, PROGRAM, "(a system call, or unknown)");
	table_put_number(table, PROG_ID, failure->prog_id ? (double)failure->prog_id : NAN);
	table_put_text(table, PROG_NAME, failure->prog_name);
	if (failure->file)
		table_put_format(table, LOCATION, "%s:%u", basename(failure->file), failure->line);
	table_put_text(table, FILE_NAME, failure->file);
	table_put_number(table, LINE, failure->file ? (double)failure->line : NAN);
	table_put_text(table, SOURCE, failure->source);
}

static void add_failure(struct table *table, const struct failure *failure, bool is_lower_bound)
{
	auto_free char *number = xasprintf("%u", failure->error);

	add_row(table, failure,
		failure->error == EVICTED	     ? "evicted" :
		failure->error == ENOTSUPP	     ? "ENOTSUPP" :
		strerrorname_np((int)failure->error) ?:
						       number,
		(double)failure->count);
	table_put_bool(table, LOWER_BOUND, is_lower_bound);
}

static void warn_of_unseen_types(const struct map_errors *errors)
{
	uint64_t named = 0;
	char types[768] = "";

	vec_each(level, &errors->unseen.all) {
		if (!(named & MAP_TYPE_BIT(level->type)))
			TEXT_LIST(types, map_type_name(level->type));
		named |= MAP_TYPE_BIT(level->type);
	}
	if (errors->no_probes)
		log_warning(
			"%s; so no failures are counted, and the maps that are at least %d%% full are shown instead",
			errors->no_probes, NEARLY_FULL);
	else if (*types)
		log_warning(
			"probes cannot see the failures of these types of map on this kernel, so such a map is shown only if it is at least %d%% full: %s",
			NEARLY_FULL, types);
}

void out_map_errors(struct out *out, const struct map_errors *errors)
{
	cleanup(table_done) struct table table;

	init_table(&table, out, errors);
	vec_each(failure, &errors->failures.all)
		if (failure->count && !starts_with(failure->map_name ?: "", OWN_PREFIX))
			add_failure(&table, failure, errors->missed || is_partial(errors));
	vec_each(level, &errors->unseen.all) {
		if (!is_full(level))
			continue;
		add_row(&table, &(struct failure){ .map_id = level->id, .map_name = level->name },
			"full", NAN);
		table_put_number(&table, FULL, map_level_percent_full(level));
	}
	table_sort(&table, COUNT, FULL);
	if (out->json || table.rows.len)
		table_print(&table, NULL);
	else if (errors->no_probes)
		out_text(out, "No map that can be counted is full.\n");
	else
		out_text(out, "No failed update or eviction was seen in %.1f s.\n",
			 (double)errors->watched_ns / SECOND);
	warn_of_unseen_types(errors);
	if (is_partial(errors))
		log_warning(
			"to keep to the budget, the probes were attached for only %.1f%% of the time, so the counts are lower bounds",
			100 * (double)errors->watched_ns / (double)errors->total_ns);
	if (errors->missed)
		log_warning("the probes missed %llu updates, so the counts are lower bounds",
			    (unsigned long long)errors->missed);
}
