#include "base/log.h"

#include "base/text.h"

static bool is_silent;

void log_nothing(void)
{
	is_silent = true;
}

/* Flushes stdout first, so that the order is kept when both streams go to one terminal. */
static void put_line(const char *label, const char *text, const char *keep)
{
	if (!*text || is_silent)
		return;
	fflush(stdout);
	fputs(label, stderr);
	text_put_safely(stderr, text, keep);
	fputc('\n', stderr);
}

__attribute__((format(printf, 2, 0))) static void put_format(const char *label, const char *format,
							     va_list args)
{
	char text[2048];

	vsnprintf(text, sizeof(text), format, args);
	put_line(label, text, "");
}

void log_warning(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	put_format("Warning: ", format, args);
	va_end(args);
}

void log_note(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	put_format("", format, args);
	va_end(args);
}

void log_error(const struct error *err)
{
	put_line("Error: ", err->message, "");
	put_line("", err->detail, "\n\t");
	put_line("Hint: ", err->hint, "");
}
