/* From an event's name to the event, in each of the ways that perf takes one. */
#pragma once

#include "perf/event.h"

typedef void event_visitor(void *context, const char *name);

/*
 * Returns -ENOENT, without filling in ERR, for an unknown name. ":u" and ":k" restrict an event to
 * user or kernel code.
 */
int event_parse(struct event *event, const char *name, const struct pmus *pmus, struct error *err);

/*
 * Like event_parse(), but an unknown name is a usage error that suggests similar names. NOUN is the
 * message's word for the name, such as "metric" or "event".
 */
int event_lookup(struct event *event, const char *name, const char *noun, const struct pmus *pmus,
		 struct error *err);

/* Calls VISIT with each name that event_parse() knows, except tracepoints. */
void event_names_each(const struct pmus *pmus, event_visitor *visit, void *context);

/* Opens a FILE, such as "format", of the tracepoint "system:name". NULL if there is none. */
FILE *tracepoint_open(const char *name, const char *file);

/* Finds the event that has this code on every machine. Returns false if there is none. */
bool generic_event_find(struct event *event, uint32_t type, uint64_t config);

/* In a name, - and _ are the same, and so are upper and lower case. */
bool event_names_equal(const char *a, const char *b);

/*
 * Each source of names has two functions. One parses a name, and returns -ENOENT if the source does
 * not know it. The other lists the names.
 */
int generic_event_parse(struct event *event, const char *name);
void generic_events_each(event_visitor *visit, void *context);
int sysfs_event_parse(struct event *event, const char *name, const struct pmus *pmus,
		      struct error *err);
void sysfs_events_each(const struct pmus *pmus, event_visitor *visit, void *context);
int vendor_event_parse(struct event *event, const char *name, const struct pmus *pmus);
void vendor_events_each(event_visitor *visit, void *context);
