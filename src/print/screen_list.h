/*
 * A full-screen list in the style of top(1). It shows a table, and has keys to choose a row, sort,
 * filter, pause and get help. Enter opens a page that the caller draws.
 */
#pragma once

#include "base/watch.h"
#include "print/screen.h"
#include "print/table.h"

struct list_order {
	char key;
	const char *name;
	size_t first, second; /* as table_sort() takes them */
};

struct screen_list_opts {
	const char *rows_are;		 /* such as "programs" */
	const struct list_order *orders; /* the default one first, and a key of 0 last */
	const char *details_are;	 /* for the help page: what Enter shows */
	const char *filters_by;		 /* and what / searches */
	const char *const *legend;	 /* more lines for that page, with NULL last */

	/* Initialises TABLE, and adds the rows. Each row has an id above 0. */
	void (*fill)(void *context, struct table *table);

	/* Optional. It is called with a row's id when its page opens, and with 0 when it closes. */
	void (*on_open)(void *context, uint64_t id);
	void (*draw_details)(void *context, uint64_t id, bool paused);

	/* Text for the end of the first line, which the list frees. */
	char *(*summary)(void *context);
	void *context;
};

struct screen_list {
	struct screen_list_opts opts;
	bool is_open;
	bool paused; /* the caller keeps the rows as they are */
	bool typing, helping, quit;
	const struct list_order *order;
	char filter[48];
	uint64_t selected; /* a row's id; 0 follows the first row */
	uint64_t opened;
	size_t first_row;
	uint64_t next_draw; /* on now_ns()'s clock */
};

/* Returns false if there is no terminal that can show it. */
bool screen_list_open(struct screen_list *list, const struct screen_list_opts *opts);

/* Call this when the rows have changed. The next screen_list_wait() redraws them. */
void screen_list_refresh(struct screen_list *list);

/*
 * Draws and handles keys until DEADLINE, or just waits if the list is not open. Returns false if
 * the user quits or the watch ends.
 */
bool screen_list_wait(struct screen_list *list, struct watch *watch, uint64_t deadline);

void screen_list_close(struct screen_list *list);
