/* The result of "prog bench" with a command. */
#include <math.h>

#include "base/clock.h"
#include "bench/output.h"
#include "print/table.h"

/* A command that takes less CPU time than this is mostly its own start-up. */
#define SHORT_COMMAND (20 * MILLISECOND)

#define FEWEST_RUNS 100
#define WALL_FACTOR 1.5

/* Each figure is followed by its error. */
enum {
	LABEL,
	NAME,
	FILE_NAME,
	PROGRAMS,
	SLOWDOWN,
	HOOKS = SLOWDOWN + 2,
	OWN = HOOKS + 2,
	WALL = OWN + 2,
	RUNS = WALL + 2,
	RUNS_ESTIMATED,
	HOOK_NS,
	OWN_NS = HOOK_NS + 2,
	N_COLUMNS = OWN_NS + 2
};

#define FIGURE(title, name, suffix) \
	{ .heading = (title),       \
	  .key = (name),            \
	  .unit = (suffix),         \
	  .right = true,            \
	  .decimals = 1,            \
	  .json_decimals = 2 }

static const struct column columns[N_COLUMNS] = {
	[LABEL] = { .heading = "object" },
	[NAME] = { .key = "name" },
	[FILE_NAME] = { .key = "file" },
	[PROGRAMS] = { .key = "programs" },
	[SLOWDOWN] = FIGURE("CPU time", "slowdown_percent", "%"),
	[SLOWDOWN + 1] = FIGURE("+/-99%", "slowdown_percent_error", "%"),
	[HOOKS] = FIGURE("hooks", "hook_percent", "%"),
	[HOOKS + 1] = FIGURE(NULL, "hook_percent_error", NULL),
	[OWN] = FIGURE("programs", "program_percent", "%"),
	[OWN + 1] = FIGURE(NULL, "program_percent_error", NULL),
	[WALL] = FIGURE("wall time", "wall_slowdown_percent", "%"),
	[WALL + 1] = FIGURE(NULL, "wall_slowdown_percent_error", NULL),
	[RUNS] = { .heading = "runs", .key = "runs", .right = true },
	[RUNS_ESTIMATED] = { .key = "runs_estimated" },
	[HOOK_NS] = FIGURE("hook ns", "ns_per_run_hook", NULL),
	[HOOK_NS + 1] = FIGURE("+/-99%", "ns_per_run_hook_error", NULL),
	[OWN_NS] = FIGURE("own ns", "ns_per_run", NULL),
	[OWN_NS + 1] = FIGURE("+/-99%", "ns_per_run_error", NULL),
};

static void put_percent(struct table *table, size_t column, const struct estimate *added,
			const struct estimate *of)
{
	table_put_number(table, column, 100 * added->mean / of->mean);
	table_put_number(table, column + 1, 100 * added->error / of->mean);
}

/* With too few runs, the noise of the whole command would be reported as the cost of one. */
static void put_per_run(struct table *table, size_t column, const struct estimate *added,
			double runs)
{
	bool known = runs >= FEWEST_RUNS;

	table_put_number(table, column, known ? fmax(added->mean, 0) / runs : NAN);
	table_put_number(table, column + 1, known ? added->error / runs : NAN);
}

static void put_programs(struct table *table, const struct strings *programs)
{
	auto_free char *json = NULL;
	size_t size;
	struct json_writer writer = { .file = must(open_memstream(&json, &size)) };

	json_write_array(&writer);
	vec_each(name, programs)
		json_write_string(&writer, *name);
	json_write_end(&writer);
	fclose(writer.file);
	table_put_json(table, PROGRAMS, json);
}

static void add_row(struct table *table, const struct workload *workload, size_t index)
{
	const struct workload_object *object = &workload->objects[index];
	const struct slowdowns *all = &workload->slowdowns;
	const struct slowdown *added = &all->objects[index];
	const char *path = workload->specs[index]->path;

	table_add_row(table, index);
	if (object->programs.len == 1)
		table_put_format(table, LABEL, "%s (%s)", object->name, path);
	else
		table_put_format(table, LABEL, "%s (%zu programs)", path, object->programs.len);
	table_put_text(table, NAME, object->name);
	table_put_text(table, FILE_NAME, path);
	put_programs(table, &object->programs);
	put_percent(table, SLOWDOWN, &added->cpu, &all->cpu);
	put_percent(table, HOOKS, &added->hooks, &all->cpu);
	put_percent(table, OWN, &added->programs, &all->cpu);
	put_percent(table, WALL, &added->wall, &all->wall);
	table_put_number(table, RUNS, object->runs);
	table_put_bool(table, RUNS_ESTIMATED, object->runs_estimated);
	put_per_run(table, HOOK_NS, &added->hooks, object->runs);
	put_per_run(table, OWN_NS, &added->programs, object->runs);
}

static void warn_of_doubts(const struct workload *workload)
{
	for (size_t i = 0; i < workload->count; i++) {
		const struct workload_object *object = &workload->objects[i];
		const struct slowdown *added = &workload->slowdowns.objects[i];
		const char *path = workload->specs[i]->path;

		if (added->wall.mean - added->wall.error >
		    WALL_FACTOR * fabs(added->cpu.mean) + added->cpu.error)
			log_warning(
				"%s adds much more wall time than CPU time; the machine may be busy, or the programs may run in interrupts or other processes, which the CPU time leaves out",
				path);
		if (object->runs_estimated)
			log_warning(
				"other tasks also run the programs of %s, so the command's runs, and the times for one run, are estimates",
				path);
		if (object->runs < FEWEST_RUNS)
			log_warning(
				"the command ran the programs of %s %.0f times, and the time for one run needs at least %d",
				path, object->runs, FEWEST_RUNS);
	}
	if (workload->statistics_were_on)
		log_warning(
			"the kernel's BPF statistics were on, by kernel.bpf_stats_enabled or another tool, and their cost is in the hooks' figures");
	if (workload->slowdowns.cpu.mean < SHORT_COMMAND)
		log_warning(
			"the command takes under %d ms of CPU time, so its start-up is much of what is measured",
			(int)(SHORT_COMMAND / MILLISECOND));
}

void out_workload(struct out *out, const struct workload *workload)
{
	const struct slowdowns *slowdowns = &workload->slowdowns;
	const struct change *change = &slowdowns->change;
	cleanup(table_done) struct table table;

	warn_of_doubts(workload);
	table_init(&table, out, columns, N_COLUMNS);
	for (size_t i = 0; i < workload->count; i++)
		add_row(&table, workload, i);
	out_object(out, NULL);
	table_print(&table, "results");
	out_u64(out, "rounds", "%llu rounds; ", workload->rounds.len);
	out_real(out, "cpu_seconds", "the percentages are what is added to %.3f s of CPU time",
		 slowdowns->cpu.mean / SECOND, 6);
	out_real(out, "wall_seconds", " and %.3f s of wall time\n", slowdowns->wall.mean / SECOND,
		 6);
	if (out->json)
		json_write_change(&out->writer, change);
	else if (change->verdict)
		out_text(out, "\n%s: %+.1f ms of CPU time", verdict_names[change->verdict],
			 change->ns / MILLISECOND);
	if (change->verdict && !isnan(change->percent_error))
		out_text(out, ", %+.1f%% +/-%.1f%%", change->percent, change->percent_error);
	if (change->verdict)
		out_text(out, "\n");
	out_end(out);
}
