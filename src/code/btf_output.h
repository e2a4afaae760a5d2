/* Prints the types in ROOTS as "btf dump" does, or all types if ROOTS is empty. */
#pragma once

#include "kernel/btf_object.h"
#include "print/out.h"

void out_btf_raw(struct out *out, const struct btf *btf, const struct ids *roots);
int out_btf_c(struct out *out, const struct btf *btf, const struct ids *roots, struct error *err);
