/* From an event's name to the event, in each of the ways that perf takes one. */
#pragma once

#include "perf/event.h"

typedef void event_visitor(void *context, const char *name);

/*
 * Gives -ENOENT, with no description, for a name that means nothing here. ":u" and ":k" narrow an
 * event to user or kernel code.
 */
int event_parse(struct event *event, const char *name, const struct pmus *pmus, struct error *err);

/* The same, and an unknown name is wrong usage, with near names. NOUN is what it should be. */
int event_lookup(struct event *event, const char *name, const char *noun, const struct pmus *pmus,
		 struct error *err);

/* Calls VISIT with the names that event_parse() knows, but for tracepoints. */
void event_names_each(const struct pmus *pmus, event_visitor *visit, void *context);

/* Opens a FILE, such as "format", of the tracepoint "system:name". NULL if there is none. */
FILE *tracepoint_open(const char *name, const char *file);

/* In a name, - and _ are the same, and so are upper and lower case. */
bool event_names_equal(const char *a, const char *b);

/* Each source of names parses, giving -ENOENT for what is not its own, and lists. */
int generic_event_parse(struct event *event, const char *name);
void generic_events_each(event_visitor *visit, void *context);
int sysfs_event_parse(struct event *event, const char *name, const struct pmus *pmus,
		      struct error *err);
void sysfs_events_each(const struct pmus *pmus, event_visitor *visit, void *context);
int vendor_event_parse(struct event *event, const char *name, const struct pmus *pmus);
void vendor_events_each(event_visitor *visit, void *context);
