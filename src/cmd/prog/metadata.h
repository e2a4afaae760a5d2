/* A program's metadata: its constants whose names start with bpf_metadata_. */
#pragma once

#include "kernel/object.h"
#include "print/out.h"

/* MAPS are the ids of the program's maps. Prints nothing if the program has no metadata. */
void show_metadata(struct out *out, const struct ids *maps);
