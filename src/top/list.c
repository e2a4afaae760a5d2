#include "top/list.h"

#include <math.h>

#include "print/units.h"
#include "profile/blind_spots.h"
#include "top/groups.h"

enum {
	ID,
	CPU,
	RUNS,
	TIME,
	MARK,
	MISSED,
	TYPE,
	OWNER,
	NAME,
	UNIT,
	PID,
	COMM,
	DISTURBED,
	ESTIMATE,
	BLIND_SPOTS,
	NOTE,
	TIMESTAMP
};

/* The name is the last column of text, so that it is whole wherever there is room. */
static const struct column columns[] = {
	[ID] = { .heading = "ID", .key = "prog_id", .right = true, .width = 6 },
	[CPU] = { .heading = "CPU%",
		  .key = "cpu_percent",
		  .right = true,
		  .width = 6,
		  .decimals = 2,
		  .json_decimals = 6 },
	[RUNS] = { .heading = "RUNS/S",
		   .key = "runs_per_sec",
		   .right = true,
		   .width = 9,
		   .json_decimals = 3 },
	[TIME] = { .heading = "NS/RUN",
		   .key = "ns_per_run",
		   .right = true,
		   .width = 8,
		   .decimals = 1,
		   .json_decimals = 3 },
	[MARK] = { .heading = "", .width = 1 },
	[MISSED] = { .heading = "MISSED", .key = "kernel_missed", .right = true },
	[TYPE] = { .heading = "TYPE", .key = "type", .shrinks = true, .searched = true },
	[OWNER] = { .heading = "OWNER", .key = "owner", .shrinks = true, .searched = true },
	[NAME] = { .heading = "NAME", .key = "prog_name", .searched = true },
	[UNIT] = { .key = "unit" },
	[COMM] = { .key = "comm" },
	[PID] = { .key = "pid" },
	[DISTURBED] = { .key = "disturbed" },
	[ESTIMATE] = { .key = "estimate" },
	[BLIND_SPOTS] = { .key = "blind_spots" },
	[NOTE] = { .key = "note" },
	[TIMESTAMP] = { .key = "timestamp", .json_decimals = 3 },
};

const struct list_order top_orders[] = {
	{ .key = 'c', .name = "CPU share", .first = CPU, .second = RUNS },
	{ .key = 'r', .name = "runs a second", .first = RUNS, .second = NO_COLUMN },
	{ .key = 't', .name = "time a run", .first = TIME, .second = NO_COLUMN },
	{ .key = 'n', .name = "name", .first = NAME, .second = NO_COLUMN },
	{ .key = 'i', .name = "id", .first = NO_COLUMN, .second = NO_COLUMN },
	{},
};

/* For groups, the ID column counts the programs, and the NAME column has the group's name. */
static void init_table(struct table *table, struct out *out, enum top_by by)
{
	struct column *at;

	table_init(table, out, columns, ARRAY_SIZE(columns));
	table->gap = 1;
	at = table->columns.at;
	if (by == TOP_BY_PROG)
		return;
	at[ID].heading = "PROGS";
	at[ID].key = "programs";
	at[TYPE].heading = NULL;
	at[OWNER].heading = by == TOP_BY_OWNER ? "UNIT" : NULL;
	at[OWNER].key = "unit";
	at[NAME].heading = by == TOP_BY_OWNER ? "OWNER" : "UNIT";
	at[NAME].key = by == TOP_BY_OWNER ? "owner" : "unit";
	at[NAME].width = strlen("OWNER");
	at[OWNER].width = strlen("UNIT");
}

static void put_blind_spots(struct table *table, unsigned int spots)
{
	char names[256] = "[", note[1024] = "";

	each_blind_spot(spot, spots) {
		TEXT_APPEND(names, "%s\"%s\"", *note ? "," : "", blind_spot_name(spot));
		TEXT_APPEND(note, "%s%s", *note ? "; " : "", blind_spot_note(spot));
	}
	TEXT_APPEND(names, "]");
	table_put_json(table, BLIND_SPOTS, names);
	if (*note)
		table_put_text(table, NOTE, note);
}

static void add_load(struct table *table, const struct monitored_prog *prog, double timestamp)
{
	table_add_row(table, prog->id);
	table_put_number(table, CPU, prog->load.cpu_percent);
	table_put_number(table, RUNS, prog->load.runs_per_sec);
	table_put_number(table, TIME, prog->load.ns_per_run);
	if (prog->disturbed || prog->blind_spots)
		table_put_text(table, MARK, prog->disturbed ? "!" : "*");
	table_put_number(table, MISSED, prog->load.kernel_missed);
	table_put_bool(table, DISTURBED, prog->disturbed);
	table_put_bool(table, ESTIMATE, prog->estimate);
	put_blind_spots(table, prog->blind_spots);
	table_put_number(table, TIMESTAMP, timestamp);
}

static void add_programs(struct table *table, const struct prog_monitor *monitor)
{
	vec_each(prog, &monitor->progs) {
		const struct ownership *whose = ownership_of(&monitor->owners.progs, prog->id);

		add_load(table, prog, monitor->timestamp);
		table_put_number(table, ID, (double)prog->id);
		table_put_text(table, TYPE, prog_type_str(prog->type) ?: "unknown");
		table_put_text(table, OWNER, whose->owner);
		table_put_text(table, NAME, prog->name);
		table_put_text(table, UNIT, whose->unit);
		table_put_number(table, PID, whose->pid ? (double)whose->pid : NAN);
		table_put_text(table, COMM, whose->pid ? whose->owner : NULL);
	}
}

static void add_groups(struct table *table, const struct prog_monitor *monitor, enum top_by by)
{
	auto_vec struct prog_groups groups = {};

	prog_groups_make(&groups, monitor, by == TOP_BY_OWNER);
	vec_each(group, &groups) {
		add_load(table, &group->sum, monitor->timestamp);
		table_put_number(table, ID, (double)group->count);
		table_put_text(table, NAME, by == TOP_BY_OWNER ? group->owner : group->unit);
		if (by == TOP_BY_OWNER)
			table_put_text(table, OWNER, group->unit);
	}
}

void top_table_make(struct table *table, struct out *out, const struct prog_monitor *monitor,
		    enum top_by by)
{
	init_table(table, out, by);
	if (by == TOP_BY_PROG)
		add_programs(table, monitor);
	else
		add_groups(table, monitor, by);
}

char *top_total(const struct prog_monitor *monitor)
{
	struct prog_group all = PROG_GROUP_INIT;

	vec_each(prog, &monitor->progs)
		prog_group_add(&all, prog);
	if (isnan(all.sum.load.cpu_percent))
		return xasprintf("nothing measured");
	return xasprintf("%.2f%% of a CPU and %.0f runs/s in all", all.sum.load.cpu_percent,
			 all.sum.load.runs_per_sec);
}

/* A line for each blind spot, with the programs that have it. */
static void print_footnotes(struct out *out, const struct prog_monitor *monitor)
{
	each_blind_spot(spot, BLIND_END - 1) {
		char ids[128] = "";

		vec_each(prog, &monitor->progs) {
			char id[24] = "";

			if (!(prog->blind_spots & spot))
				continue;
			TEXT_APPEND(id, "%llu", (unsigned long long)prog->id);
			TEXT_LIST(ids, id);
		}
		if (*ids)
			out_text(out, "* %s: %s\n", ids, blind_spot_note(spot));
	}
}

void top_print(struct out *out, const struct prog_monitor *monitor, enum top_by by)
{
	auto_free char *total = top_total(monitor);
	cleanup(table_done) struct table table;

	top_table_make(&table, out, monitor, by);
	table_sort(&table, top_orders->first, top_orders->second);
	out_text(out, "%s  %zu program%s, %s\n", time_of_day(monitor->timestamp).text,
		 monitor->progs.len, monitor->progs.len == 1 ? "" : "s", total);
	table_print(&table, NULL);
	print_footnotes(out, monitor);
	out_text(out, "\n");
}
