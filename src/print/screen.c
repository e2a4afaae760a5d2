#include "print/screen.h"

#ifdef HAVE_NCURSES

#include <curses.h>
#include <locale.h>
#include <signal.h>

#include "base/cleanup.h"
#include "base/library.h" /* so that the static binary compiles this file with STATIC_BUILD */
#include "base/text.h"

static SCREEN *screen;

static void restore_and_die(int number)
{
	endwin(); /* NOLINT(bugprone-signal-handler): nothing else runs afterwards */
	raise(number);
}

/*
 * ncurses handles suspending and resizing itself, and SIGINT and SIGTERM already end the command
 * cleanly. Other fatal signals must restore the terminal.
 */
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

bool screen_open(void)
{
	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO) ||
	    streq(getenv("TERM") ?: "dumb", "dumb"))
		return false;
	setlocale(LC_CTYPE, "");
	screen = newterm(NULL, stdout, stdin);
#ifdef STATIC_BUILD
	/* A container may have no terminfo database. ncurses reads a description from $TERMINFO. */
	if (!screen && !setenv("TERMINFO", XTERM_DESCRIPTION, true))
		screen = newterm("xterm", stdout, stdin);
#endif
	if (!screen)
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

void screen_close(void)
{
	endwin();
	delscreen(take_ptr(screen));
}

int screen_read_key(void)
{
	static const int keys[][2] = {
		{ ERR, SCREEN_NO_KEY },		{ KEY_UP, SCREEN_UP },
		{ KEY_DOWN, SCREEN_DOWN },	{ KEY_LEFT, SCREEN_LEFT },
		{ KEY_PPAGE, SCREEN_PAGE_UP },	{ KEY_NPAGE, SCREEN_PAGE_DOWN },
		{ KEY_HOME, SCREEN_HOME },	{ KEY_END, SCREEN_END },
		{ KEY_RESIZE, SCREEN_RESIZED }, { KEY_ENTER, '\n' },
		{ KEY_BACKSPACE, '\b' },	{ 0x7f, '\b' },
	};
	int key = getch();

	if (key == KEY_RESIZE)
		clearok(stdscr, true);
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		if (keys[i][0] == key)
			return keys[i][1];
	return key < 0x7f ? key : SCREEN_OTHER_KEY;
}

int screen_rows(void)
{
	return LINES;
}

int screen_columns(void)
{
	return COLS;
}

void screen_clear(void)
{
	erase();
}

void screen_put(int row, enum screen_style style, const char *format, ...)
{
	static const attr_t attributes[] = {
		[SCREEN_PLAIN] = A_NORMAL, [SCREEN_BOLD] = A_BOLD, [SCREEN_REVERSE] = A_REVERSE
	};
	auto_free char *safe = NULL;
	va_list args;

	va_start(args, format);
	safe = text_safe_format(format, args);
	va_end(args);
	if (row >= LINES)
		return;
	move(row, 0);
	clrtoeol();
	insstr(safe);
	mvchgat(row, 0, -1, attributes[style], 0, NULL);
}

void screen_show(void)
{
	refresh();
}

#else

bool screen_open(void)
{
	return false;
}

void screen_close(void)
{
}

int screen_read_key(void)
{
	return SCREEN_NO_KEY;
}

int screen_rows(void)
{
	return 0;
}

int screen_columns(void)
{
	return 0;
}

void screen_clear(void)
{
}

void screen_put(int row, enum screen_style style, const char *format, ...)
{
}

void screen_show(void)
{
}

#endif
