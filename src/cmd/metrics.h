/* METRIC and PERCENT as arguments, and the question that a command's arguments make. */
#pragma once

#include "cmd/selectors.h"
#include "profile/question.h"

struct metric_names {
	const char **at;
	size_t len, cap;
};

extern const struct param_type param_metrics; /* struct metric_names */
extern const struct param_type param_event;   /* const char * */
extern const struct param_type param_duty;    /* double: a share, and 0 if not given */

/* Lists the events that this machine can count. */
void metrics_help(struct out *out);

/* Fills in the metrics and the programs. */
int question_open(struct question *question, const struct prog_selection *progs,
		  const struct metric_names *names, struct error *err);
