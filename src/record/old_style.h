/* Files written for perf's old BPF loader, whose section names libbpf does not know. */
#pragma once

#include "base/error.h"

/* Each fails with today's spelling if it finds such a section, and otherwise leaves ERR alone. */
int old_style_in_source(const char *path, struct error *err);

/* PATH names the object FD. An object that holds a hook is refused too. */
int old_style_in_object(const char *object, const char *path, struct error *err);
