/*
 * Running under the name "bpftool", by a symbolic link. Its callers parse both streams as one JSON
 * document, match the text of its errors, and test its exit statuses.
 */
#pragma once

#include "base/error.h"

bool is_called_bpftool(const char *program);

/* Puts bpftool's text first, where we have it, and returns its exit status. */
int error_to_bpftool(struct error *err, bool json);
