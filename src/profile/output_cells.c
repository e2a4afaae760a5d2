#include "profile/output_cells.h"

char *report_group_label(const struct report *report, const struct report_prog *prog,
			 const struct report_group *group)
{
	long long value = group->key.value;

	if (group->key.kind == KEY_INTERRUPT)
		return xasprintf("(interrupts)");
	if (group->key.kind == KEY_NONE)
		return xasprintf("%s", prog->groups.len == 1 ? "" : "other");
	if (report->by == GROUP_PID)
		return xasprintf("%s(%lld)", group->label ?: "", value);
	if (group->label)
		return must(strdup(group->label));
	return xasprintf("%s %lld", group_words[report->by - 1], value);
}

const char *report_metric_label(const struct report_row *row)
{
	return row->is_time ? "time (ns)" : row->name;
}

const char *report_absence(const struct report_row *row)
{
	return row->supported ? "<not counted>" : "<not supported>";
}

/* Rare events need more decimals than times do. */
void put_cost(struct table *table, size_t column, double value)
{
	table->columns.at[column].decimals = value > 0 && value < 0.0995 ? 4 : 1;
	table_put_number(table, column, value);
}

void put_own_cost(struct table *table, size_t column, const struct report_row *row)
{
	if (report_range_is_wide(row))
		table_put_format(table, column, "%.0f..%.0f", row->own_low, row->figures.own);
	else
		put_cost(table, column, row->figures.own);
}
