/* Messages for the user, on stderr. Control characters in them are shown as escapes. */
#pragma once

#include "base/error.h"

void log_warning(const char *format, ...) printf_like(1);
void log_note(const char *format, ...) printf_like(1);
void log_error(const struct error *err);

/* For shell completion, and for callers that parse stdout and stderr together. */
void log_nothing(void);
