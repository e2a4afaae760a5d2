#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/cleanup.h"
#include "base/text.h"

#define TAIL_LINES 12

/* Returns a hint for the error codes whose fix is the same wherever they occur. */
static const char *general_remedy(int code)
{
	switch (code) {
	case -EMFILE:
		return "raise the limit on open files (ulimit -n)";
	case -ENOSPC:
		return "free some space, or write elsewhere";
	default:
		return "";
	}
}

void error_describe(struct error *err, bool usage, int code, const char *format, ...)
{
	va_list args;

	*err = (struct error){ .usage = usage };
	va_start(args, format);
	vsnprintf(err->message, sizeof(err->message), format, args);
	va_end(args);
	if (code) {
		TEXT_APPEND(err->message, ": %s", strerror(code == -ENOTSUPP ? EOPNOTSUPP : -code));
		TEXT_APPEND(err->hint, "%s", general_remedy(code));
	}
}

void error_hint(struct error *err, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(err->hint, sizeof(err->hint), format, args);
	va_end(args);
}

void error_like_bpftool(struct error *err, int status, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(err->bpftool_text, sizeof(err->bpftool_text), format, args);
	va_end(args);
	err->bpftool_status = status;
}

void error_prefix(struct error *err, const char *format, ...)
{
	auto_free char *with_colon = xasprintf("%s: ", format);
	va_list args;

	va_start(args, format);
	text_prepend(err->message, sizeof(err->message), with_colon, args);
	va_end(args);
}

void error_keep_tail(struct error *err, const char *log)
{
	size_t end = strlen(log);
	size_t start;
	int lines = 0;

	while (end && log[end - 1] == '\n')
		end--;
	for (start = end; start && end - start < sizeof(err->detail) - 1; start--)
		if (log[start - 1] == '\n' && ++lines == TAIL_LINES)
			break;
	snprintf(err->detail, sizeof(err->detail), "%.*s", (int)(end - start), log + start);
}
