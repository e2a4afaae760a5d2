/* The full-screen view's terminal, and its keys. */
#include "top/view.h"

#ifdef HAVE_NCURSES

#include <curses.h>
#include <locale.h>
#include <signal.h>
#include <sys/param.h>

#include "base/library.h"
#include "base/text.h"

#define ESCAPE 27

/* In the order of enum top_order. */
static const char order_keys[] = "crtni";

static void restore_and_die(int number)
{
	endwin(); /* NOLINT(bugprone-signal-handler): nothing else runs afterwards */
	raise(number);
}

/* ncurses itself sees to stopping and resizing, and SIGINT and SIGTERM end the command in order. */
static void catch_fatal_signals(void)
{
	for (int number = 1; number < NSIG; number++) {
		struct sigaction old, ours = { .sa_handler = restore_and_die,
					       .sa_flags = SA_RESETHAND | SA_NODEFER };
		bool harmless = number == SIGCHLD || number == SIGCONT || number == SIGURG ||
				number == SIGTTIN || number == SIGTTOU;

		if (!harmless && !sigaction(number, NULL, &old) && old.sa_handler == SIG_DFL)
			sigaction(number, &ours, NULL);
	}
}

bool top_view_open(struct top_view *view)
{
	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO) ||
	    streq(getenv("TERM") ?: "dumb", "dumb"))
		return false;
	setlocale(LC_CTYPE, "");
	view->screen = newterm(NULL, stdout, stdin);
#ifdef STATIC_BUILD
	/* A container may have no terminfo database. ncurses reads a description from $TERMINFO. */
	if (!view->screen && !setenv("TERMINFO", XTERM_DESCRIPTION, true))
		view->screen = newterm("xterm", stdout, stdin);
#endif
	if (!view->screen)
		return false;
	catch_fatal_signals();
	cbreak();
	noecho();
	curs_set(0);
	keypad(stdscr, true);
	nodelay(stdscr, true);
	set_escdelay(50);
	return true;
}

void top_view_close(struct top_view *view)
{
	if (!view->screen)
		return;
	endwin();
	delscreen(take_ptr(view->screen));
}

size_t top_view_selected_row(const struct top_view *view, const struct top_list *list)
{
	for (size_t row = 0; row < list->len; row++)
		if (list->at[row]->id == view->selected)
			return row;
	return 0;
}

static void type_filter(struct top_view *view, int key)
{
	size_t length = strlen(view->filter);

	if (key == ESCAPE)
		*view->filter = '\0';
	else if (length && (key == KEY_BACKSPACE || key == '\b' || key == 0x7f))
		view->filter[length - 1] = '\0';
	else if (key >= ' ' && key < 0x7f)
		TEXT_APPEND(view->filter, "%c", key);
	view->typing = key != ESCAPE && key != '\n' && key != KEY_ENTER;
}

static long rows_to_move(int key, long page, long all)
{
	switch (key) {
	case KEY_UP:
	case 'k':
		return -1;
	case KEY_DOWN:
	case 'j':
		return 1;
	case KEY_PPAGE:
		return -page;
	case KEY_NPAGE:
		return page;
	case KEY_HOME:
		return -all;
	case KEY_END:
		return all;
	default:
		return 0;
	}
}

static void press_in_list(struct top_view *view, const struct census *census, int key)
{
	const char *order = key > 0 && key < 0x7f ? strchr(order_keys, key) : NULL;
	auto_vec struct top_list list = {};
	long row, move;

	top_list_make(&list, census, view->order, view->filter);
	move = rows_to_move(key, (long)view->list_height, (long)list.len);
	row = MAX(MIN((long)top_view_selected_row(view, &list) + move, (long)list.len - 1), 0);
	if (list.len && move)
		view->selected = list.at[row]->id;
	else if (list.len && (key == '\n' || key == KEY_ENTER))
		view->selected = view->opened = list.at[row]->id;
	else if (order)
		view->order = order - order_keys;
	else if (key == ESCAPE)
		*view->filter = '\0';
	view->typing = key == '/';
}

void top_view_read_keys(struct top_view *view, const struct census *census)
{
	int key;

	while ((key = getch()) != ERR) {
		if (key == KEY_RESIZE)
			clearok(stdscr, true);
		else if (view->typing)
			type_filter(view, key);
		else if (key == 'q')
			view->quit = true;
		else if (view->helping || key == '?')
			view->helping = !view->helping;
		else if (key == ' ' || key == 'p')
			view->paused = !view->paused;
		else if (!view->opened)
			press_in_list(view, census, key);
		else if (key == ESCAPE || key == KEY_LEFT || key == KEY_BACKSPACE)
			view->opened = 0;
	}
	/* A terminal that has hung up would be readable for ever. */
	view->quit |= !isatty(STDIN_FILENO);
}

#else

bool top_view_open(struct top_view *view)
{
	return false;
}

void top_view_read_keys(struct top_view *view, const struct census *census)
{
}

void top_view_close(struct top_view *view)
{
}

#endif
