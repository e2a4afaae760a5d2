#include "map_top/map_list.h"

#include <math.h>

#include "base/clock.h"
#include "base/search.h"
#include "print/units.h"

/* A younger count is shown without its age. */
#define OLD_COUNT (3 * SECOND)

enum {
	ID,
	ENTRIES,
	AGE_TEXT,
	MAX_ENTRIES,
	FULL,
	MEMORY,
	UNUSED,
	PROGS,
	TYPE,
	OWNER,
	NAME,
	UNIT,
	PROG_IDS,
	OUTER_IDS,
	UNREAD,
	AGE,
	ESTIMATE,
	TIMESTAMP
};

static const struct column columns[] = {
	[ID] = { .heading = "ID", .key = "map_id", .right = true, .width = 6 },
	[ENTRIES] = { .heading = "ENTRIES", .key = "entries", .right = true },
	[AGE_TEXT] = { .heading = "" },
	[MAX_ENTRIES] = { .heading = "MAX", .key = "max_entries", .right = true },
	[FULL] = { .heading = "FULL%",
		   .key = "percent_full",
		   .right = true,
		   .decimals = 1,
		   .json_decimals = 3 },
	[MEMORY] = { .heading = "MEMORY", .key = "bytes_memlock", .right = true, .in_bytes = true },
	[UNUSED] = { .heading = "~UNUSED", .key = "bytes_unused", .right = true, .in_bytes = true },
	[PROGS] = { .heading = "PROGS", .right = true },
	[TYPE] = { .heading = "TYPE", .key = "type", .shrinks = true, .searched = true },
	[OWNER] = { .heading = "OWNER", .key = "owner", .shrinks = true, .searched = true },
	[NAME] = { .heading = "NAME", .key = "map_name", .searched = true },
	[UNIT] = { .key = "unit" },
	[PROG_IDS] = { .key = "prog_ids" },
	[OUTER_IDS] = { .key = "outer_map_ids" },
	[UNREAD] = { .key = "bytes_unread" },
	[AGE] = { .key = "entries_age_seconds", .json_decimals = 3 },
	[ESTIMATE] = { .key = "unused_is_estimate" },
	[TIMESTAMP] = { .key = "timestamp" },
};

const struct list_order map_list_orders[] = {
	{ .key = 'm', .name = "memory", .first = MEMORY, .second = ENTRIES },
	{ .key = 'f', .name = "fullness", .first = FULL, .second = MEMORY },
	{ .key = 'u', .name = "unused memory", .first = UNUSED, .second = MEMORY },
	{ .key = 'e', .name = "entries", .first = ENTRIES, .second = MEMORY },
	{ .key = 'n', .name = "name", .first = NAME, .second = NO_COLUMN },
	{ .key = 'i', .name = "id", .first = NO_COLUMN, .second = NO_COLUMN },
	{},
};

/* For groups, the ID column counts the maps, and the NAME column has the group's name. */
static void init_table(struct table *table, struct out *out, enum map_top_by by)
{
	struct column *at;

	table_init(table, out, columns, ARRAY_SIZE(columns));
	table->gap = 1;
	at = table->columns.at;
	if (by == MAP_TOP_BY_MAP)
		return;
	at[ID].heading = "MAPS";
	at[ID].key = "maps";
	at[FULL].heading = "FULLEST%";
	at[FULL].width = strlen(at[FULL].heading);
	at[MAX_ENTRIES].heading = at[PROGS].heading = at[TYPE].heading = NULL;
	at[OWNER].heading = by == MAP_TOP_BY_OWNER ? "UNIT" : NULL;
	at[OWNER].key = "unit";
	at[NAME].heading = by == MAP_TOP_BY_OWNER ? "OWNER" : "UNIT";
	at[NAME].key = by == MAP_TOP_BY_OWNER ? "owner" : "unit";
	at[NAME].width = strlen("OWNER");
}

/* The figures of a map, or of several. What none of them has is NAN. */
struct figures {
	double entries, full, memory, unused, age;
};

#define FIGURES_INIT { .entries = NAN, .full = NAN, .memory = NAN, .unused = NAN, .age = NAN }

static double plus(double a, double b)
{
	return isnan(a) ? b : isnan(b) ? a : a + b;
}

static void add_figures(struct figures *sum, const struct map_monitor *monitor,
			const struct map_level *level)
{
	double age = ((double)monitor->levels.updated_at - (double)level->counted_at) / SECOND;

	sum->entries = plus(sum->entries, level->counted ? (double)level->entries : NAN);
	sum->full = fmax(sum->full, map_level_percent_full(level));
	sum->memory = plus(sum->memory, level->has_memory ? (double)level->memory : NAN);
	sum->unused = plus(sum->unused, map_level_unused(level));
	if (level->counted)
		sum->age = fmax(sum->age, level->countable ? fmax(age, 0) : 0);
}

static void add_row(struct table *table, const struct map_monitor *monitor, uint64_t id,
		    const struct figures *figures)
{
	table_add_row(table, id);
	table_put_number(table, ENTRIES, figures->entries);
	if (figures->age * SECOND >= OLD_COUNT)
		table_put_format(table, AGE_TEXT, "(%.0f s ago)", figures->age);
	table_put_number(table, AGE, figures->age);
	table_put_number(table, FULL, figures->full);
	table_put_number(table, MEMORY, figures->memory);
	table_put_number(table, UNUSED, figures->unused);
	table_put_bool(table, ESTIMATE, true);
	table_put_json(table, TIMESTAMP, monitor->timestamp_json);
}

static void put_ids(struct table *table, size_t column, const struct ids *ids)
{
	auto_vec VEC(char) json = {};
	char number[16];

	*vec_add(&json) = '[';
	vec_each(id, ids) {
		int length =
			snprintf(number, sizeof(number), "%s%u", id == ids->at ? "" : ",", *id);

		memcpy(vec_add_many(&json, length), number, length);
	}
	memcpy(vec_add_many(&json, sizeof("]")), "]", sizeof("]"));
	table_put_json(table, column, json.at);
}

static void add_map(struct table *table, const struct map_monitor *monitor,
		    const struct map_level *level)
{
	const struct ownership *whose = map_monitor_owner(monitor, level->id);
	struct figures figures = FIGURES_INIT;
	auto_vec struct ids progs = {};
	auto_vec struct ids outer = {};

	add_figures(&figures, monitor, level);
	add_row(table, monitor, level->id, &figures);
	map_monitor_progs(monitor, level->id, &progs);
	vec_each_with(use, &monitor->by_maps, level->id)
		if (!ids_contain(&outer, use->user_id))
			*vec_add(&outer) = use->user_id;
	table_put_number(table, ID, (double)level->id);
	table_put_number(table, MAX_ENTRIES, level->max_entries);
	if (progs.len)
		table_put_format(table, PROGS, "%zu", progs.len);
	else
		table_put_text(table, PROGS, "none");
	table_put_text(table, TYPE, map_type_name(level->type));
	table_put_text(table, OWNER, whose->owner);
	table_put_text(table, UNIT, whose->unit);
	table_put_text(table, NAME, level->name);
	put_ids(table, PROG_IDS, &progs);
	if (outer.len)
		put_ids(table, OUTER_IDS, &outer);
	if (level->is_ring)
		table_put_number(table, UNREAD, level->has_unread ? (double)level->unread : NAN);
	if (level->has_unread && level->unread)
		table_put_format(table, AGE_TEXT, "(%llu B unread)",
				 (unsigned long long)level->unread);
}

struct member {
	const char *owner, *unit;
	const struct map_level *level;
};

static int by_group(const void *a, const void *b)
{
	const struct member *x = a, *y = b;

	return strcmp(x->owner ?: "", y->owner ?: "") ?: strcmp(x->unit ?: "", y->unit ?: "");
}

static int by_group_then_size(const void *a, const void *b)
{
	const struct member *x = a, *y = b;

	return by_group(a, b) ?: COMPARE(y->level->memory, x->level->memory);
}

static void add_groups(struct table *table, const struct map_monitor *monitor, bool by_owner)
{
	auto_vec VEC(struct member) members = {};

	vec_each(level, &monitor->levels.all) {
		const struct ownership *whose = map_monitor_owner(monitor, level->id);

		*vec_add(&members) = (struct member){ .owner = by_owner ? whose->owner : NULL,
						      .unit = whose->unit,
						      .level = level };
	}
	vec_sort(&members, by_group_then_size);
	for (size_t start = 0, end; start < members.len; start = end) {
		const struct member *first = &members.at[start];
		struct figures figures = FIGURES_INIT;

		for (end = start; end < members.len && !by_group(first, &members.at[end]); end++)
			add_figures(&figures, monitor, members.at[end].level);
		add_row(table, monitor, first->level->id, &figures);
		table_put_number(table, ID, (double)(end - start));
		table_put_text(table, NAME, by_owner ? first->owner : first->unit);
		if (by_owner)
			table_put_text(table, OWNER, first->unit);
	}
}

void map_list_make(struct table *table, struct out *out, const struct map_monitor *monitor,
		   enum map_top_by by)
{
	init_table(table, out, by);
	if (by != MAP_TOP_BY_MAP) {
		add_groups(table, monitor, by == MAP_TOP_BY_OWNER);
		return;
	}
	vec_each(level, &monitor->levels.all)
		add_map(table, monitor, level);
}

char *map_list_total(const struct map_monitor *monitor)
{
	struct figures all = FIGURES_INIT;

	vec_each(level, &monitor->levels.all)
		add_figures(&all, monitor, level);
	return xasprintf("%s in all, of which about %s is unused",
			 bytes_text(plus(all.memory, 0)).text,
			 bytes_text(plus(all.unused, 0)).text);
}

void map_list_print(struct out *out, const struct map_monitor *monitor, enum map_top_by by)
{
	auto_free char *total = map_list_total(monitor);
	cleanup(table_done) struct table table;

	map_list_make(&table, out, monitor, by);
	table_sort(&table, map_list_orders->first, map_list_orders->second);
	out_text(out, "%s  %zu map%s, %s\n", time_of_day(monitor->timestamp).text,
		 monitor->levels.all.len, monitor->levels.all.len == 1 ? "" : "s", total);
	table_print(&table, NULL);
	out_text(out, "\n");
}
