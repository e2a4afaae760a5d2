/* Running a profile through time: its windows, its reports and its end. */
#pragma once

#include "base/watch.h"
#include "profile/report.h"

struct schedule {
	uint64_t duration; /* 0 for no limit */
	uint64_t interval; /* 0 for one report, at the end */
	char *const *command;
	bool command_to_stderr;

	int (*deliver)(const struct report *report, void *context, struct error *err);
	void *context;
};

int schedule_run(const struct schedule *schedule, struct profile *profile, struct watch *watch,
		 struct error *err);
