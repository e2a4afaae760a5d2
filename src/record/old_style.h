/* Files written for perf's old BPF loader, whose section names libbpf does not know. */
#pragma once

#include "base/error.h"

/*
 * If these functions find such a section, they fail and suggest the current syntax. Otherwise they
 * leave ERR unchanged.
 */
int old_style_in_source(const char *path, struct error *err);

/*
 * OBJECT is the file to read, and PATH is its name in messages. An object that contains a host hook
 * is refused too.
 */
int old_style_in_object(const char *object, const char *path, struct error *err);
