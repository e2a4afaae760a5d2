/* From an event's name to the event. */
#pragma once

#include "perf/event.h"

/* In a name, - and _ are the same, and so are upper and lower case. */
int event_parse(struct event *event, const char *name, const struct pmus *pmus, struct error *err);

/* Calls VISIT with each name that event_parse() knows. */
void event_names_each(const struct pmus *pmus, void (*visit)(void *context, const char *name),
		      void *context);
