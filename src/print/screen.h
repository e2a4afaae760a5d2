/* The terminal in full-screen mode. In a build without ncurses, it never opens. */
#pragma once

#include "base/error.h"

enum screen_style {
	SCREEN_PLAIN,
	SCREEN_BOLD,
	SCREEN_REVERSE,
};

/* Other keys are their characters. Enter is a newline, and Backspace is '\b'. */
enum {
	SCREEN_NO_KEY = -1,
	SCREEN_ESCAPE = 27,
	SCREEN_UP = 0x100,
	SCREEN_DOWN,
	SCREEN_LEFT,
	SCREEN_PAGE_UP,
	SCREEN_PAGE_DOWN,
	SCREEN_HOME,
	SCREEN_END,
	SCREEN_OTHER_KEY,
	SCREEN_RESIZED,
};

/*
 * Enters full-screen mode. Returns false if there is no suitable terminal. A fatal signal restores
 * the terminal.
 */
bool screen_open(void);
void screen_close(void);

/* Returns the next key, or SCREEN_NO_KEY if there is none. It does not block. */
int screen_read_key(void);

int screen_rows(void);
int screen_columns(void);

/* To draw a page, clear the screen, put its lines, and show it. A line is cut to the width. */
void screen_clear(void);
void screen_put(int row, enum screen_style style, const char *format, ...) printf_like(3);
void screen_show(void);
