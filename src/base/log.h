/* Messages for the user, on stderr. Control characters in them are shown as escapes. */
#pragma once

#include "base/error.h"

void log_warning(const char *format, ...) printf_like(1);
void log_note(const char *format, ...) printf_like(1);
void log_error(const struct error *err);

/* For shell completion, which must print nothing but its candidates. */
void log_no_warnings(void);
