/* A program's metadata: its constants whose names start with bpf_metadata_. */
#pragma once

#include "kernel/object.h"
#include "print/out.h"

/* MAPS are the program's. It shows nothing if there is none. */
void show_metadata(struct out *out, const struct ids *maps);
