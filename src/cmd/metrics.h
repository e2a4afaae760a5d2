/* METRIC, EVENT and the duty's PERCENT as arguments. */
#pragma once

#include "cmd/selectors.h"
#include "profile/opts.h"

struct metric_names {
	const char **at;
	size_t len, cap;
};

extern const struct param_type param_metrics; /* struct metric_names */
extern const struct param_type param_event;   /* const char * */
extern const struct param_type param_share;   /* double: a fraction of 1, or 0 if not given */

/* Lists the events that this machine can count. */
void metrics_help(struct out *out);

int check_duty_and_budget(double duty, double budget, struct error *err);
