/* The pieces of text that the plain forms of a report share. */
#pragma once

#include "print/table.h"
#include "profile/report.h"

/* Such as "cpu 3" or "XDP_DROP". It is empty for all of a program's runs. The caller frees it. */
char *report_group_label(const struct report *report, const struct report_prog *prog,
			 const struct report_group *group);

const char *report_metric_label(const struct report_row *row);

/* What stands in place of the figures of a row that is unavailable. */
const char *report_absence(const struct report_row *row);

void put_cost(struct table *table, size_t column, double value);

/* The cost of one run, as a range if that is wide. */
void put_own_cost(struct table *table, size_t column, const struct report_row *row);
