#include "print/screen_list.h"

#include <sys/param.h>

#include "base/clock.h"

#define FIRST_LIST_ROW 2

bool screen_list_open(struct screen_list *list, const struct screen_list_opts *opts)
{
	*list = (struct screen_list){ .opts = *opts,
				      .order = opts->orders,
				      .is_open = screen_open() };
	return list->is_open;
}

void screen_list_close(struct screen_list *list)
{
	if (list->is_open)
		screen_close();
	list->is_open = false;
}

void screen_list_refresh(struct screen_list *list)
{
	list->next_draw = 0;
}

/* Returns how many rows there are without the filter. */
static size_t make_table(const struct screen_list *list, struct table *table)
{
	size_t all;

	list->opts.fill(list->opts.context, table);
	all = table->rows.len;
	table_filter(table, list->filter);
	table_sort(table, list->order->first, list->order->second);
	table_fit(table, screen_columns());
	return all;
}

static size_t selected_row(const struct screen_list *list, const struct table *table)
{
	vec_each(row, &table->rows)
		if (row->id == list->selected)
			return row - table->rows.at;
	return 0;
}

static size_t list_height(void)
{
	return MAX(screen_rows() - FIRST_LIST_ROW - 1, 1);
}

static void draw_rows(struct screen_list *list)
{
	cleanup(table_done) struct table table = {};
	size_t all = make_table(list, &table), height = list_height();
	size_t selected = selected_row(list, &table);
	auto_free char *heading = table_line(&table, NULL);
	auto_free char *summary = list->opts.summary(list->opts.context);

	list->first_row =
		MAX(MIN(list->first_row, selected), selected < height ? 0 : selected - height + 1);
	screen_put(0, SCREEN_PLAIN, "%zu of %zu %s, by %s%s%s%s; %s", table.rows.len, all,
		   list->opts.rows_are, list->order->name, *list->filter ? ", matching " : "",
		   list->filter, list->paused ? "  [paused]" : "", summary);
	screen_put(1, SCREEN_BOLD, "%s", heading);
	for (size_t i = list->first_row; i < MIN(list->first_row + height, table.rows.len); i++) {
		auto_free char *line = table_line(&table, &table.rows.at[i]);

		screen_put(FIRST_LIST_ROW + (int)(i - list->first_row),
			   i == selected ? SCREEN_REVERSE : SCREEN_PLAIN, "%s", line);
	}
}

static void draw_help(const struct screen_list *list, const char *order_keys)
{
	char orders[256] = "";
	int row = 2;

	for (const struct list_order *order = list->opts.orders; order->key; order++)
		TEXT_LIST(orders, order->name);
	screen_put(0, SCREEN_BOLD, "Keys");
	screen_put(row++, SCREEN_PLAIN,
		   "  Up, Down, j, k   choose a row; also Page Up, Page Down, Home and End");
	screen_put(row++, SCREEN_PLAIN, "  Enter            open it: %s", list->opts.details_are);
	screen_put(row++, SCREEN_PLAIN, "  Esc              go back, or clear the filter");
	screen_put(row++, SCREEN_PLAIN, "  %-16s sort by %s", order_keys, orders);
	screen_put(row++, SCREEN_PLAIN, "  /                filter by %s; Enter ends the text",
		   list->opts.filters_by);
	screen_put(row++, SCREEN_PLAIN, "  Space, p         pause, or continue");
	screen_put(row++, SCREEN_PLAIN, "  ?                this page");
	screen_put(row++, SCREEN_PLAIN, "  q                quit");
	for (const char *const *line = list->opts.legend; *line; line++)
		screen_put(++row, SCREEN_PLAIN, "%s", *line);
}

static void draw(struct screen_list *list)
{
	int last = screen_rows() - 1;
	char keys[32] = "";

	for (const struct list_order *order = list->opts.orders; order->key; order++)
		TEXT_APPEND(keys, "%c ", order->key);
	screen_clear();
	if (list->helping) {
		draw_help(list, keys);
		screen_put(last, SCREEN_REVERSE, "any key: back");
	} else if (list->opened) {
		list->opts.draw_details(list->opts.context, list->opened, list->paused);
		screen_put(last, SCREEN_REVERSE, "Esc back   Space pause   ? keys   q quit");
	} else {
		draw_rows(list);
		screen_put(last, SCREEN_REVERSE,
			   "Enter open   %ssort   / filter   Space pause   ? keys   q quit", keys);
	}
	if (list->typing)
		screen_put(last, SCREEN_REVERSE, "filter: %s_", list->filter);
	screen_show();
	list->next_draw = now_ns() + SECOND;
}

static void type_filter(struct screen_list *list, int key)
{
	size_t length = strlen(list->filter);

	if (key == SCREEN_ESCAPE)
		*list->filter = '\0';
	else if (length && key == '\b')
		list->filter[length - 1] = '\0';
	else if (key >= ' ' && key < 0x7f)
		TEXT_APPEND(list->filter, "%c", key);
	list->typing = key != SCREEN_ESCAPE && key != '\n';
}

static long rows_to_move(int key, long page, long all)
{
	switch (key) {
	case SCREEN_UP:
	case 'k':
		return -1;
	case SCREEN_DOWN:
	case 'j':
		return 1;
	case SCREEN_PAGE_UP:
		return -page;
	case SCREEN_PAGE_DOWN:
		return page;
	case SCREEN_HOME:
		return -all;
	case SCREEN_END:
		return all;
	default:
		return 0;
	}
}

static void open_row(struct screen_list *list, uint64_t id)
{
	list->opened = id;
	if (list->opts.on_open)
		list->opts.on_open(list->opts.context, id);
}

static void press_in_list(struct screen_list *list, int key)
{
	cleanup(table_done) struct table table = {};
	long count, move, row;

	make_table(list, &table);
	count = (long)table.rows.len;
	move = rows_to_move(key, (long)list_height(), count);
	row = MAX(MIN((long)selected_row(list, &table) + move, count - 1), 0);
	if (count && (move || key == '\n'))
		list->selected = table.rows.at[row].id;
	if (count && key == '\n')
		open_row(list, list->selected);
	for (const struct list_order *order = list->opts.orders; order->key; order++)
		if (order->key == key)
			list->order = order;
	if (key == SCREEN_ESCAPE)
		*list->filter = '\0';
	list->typing = key == '/';
}

static void press(struct screen_list *list, int key)
{
	if (list->typing)
		type_filter(list, key);
	else if (key == 'q')
		list->quit = true;
	else if (list->helping || key == '?')
		list->helping = !list->helping;
	else if (key == ' ' || key == 'p')
		list->paused = !list->paused;
	else if (!list->opened)
		press_in_list(list, key);
	else if (key == SCREEN_ESCAPE || key == SCREEN_LEFT || key == '\b')
		open_row(list, 0);
}

bool screen_list_wait(struct screen_list *list, struct watch *watch, uint64_t deadline)
{
	if (!list->is_open)
		return watch_until(watch, deadline);
	do {
		if (now_ns() >= list->next_draw)
			draw(list);
		if (!watch_readable(watch, STDIN_FILENO, MIN(deadline, list->next_draw)))
			return false;
		for (int key; (key = screen_read_key()) != SCREEN_NO_KEY; screen_list_refresh(list))
			if (key != SCREEN_RESIZED)
				press(list, key);
		/* A terminal that has hung up would be readable for ever. */
		list->quit |= !isatty(STDIN_FILENO);
	} while (!list->quit && now_ns() < deadline);
	return !list->quit;
}
