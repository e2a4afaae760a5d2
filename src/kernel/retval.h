/* What programs' return values mean, and counting them. */
#pragma once

#include <stdint.h>

#include "base/json_writer.h"

/* Such as "XDP_DROP", or NULL if a program of PROG_TYPE gives this value no name. */
const char *retval_name(uint32_t prog_type, int64_t retval);

/* WORD is a decimal number, or a name in any letter case, with or without its prefix: "drop". */
bool retval_parse(uint32_t prog_type, const char *word, int32_t *retval);

/* In the order in which the values first came. */
struct retval_counts {
	struct retval_count {
		int32_t retval;
		uint64_t count;
	} *at;
	size_t len, cap;
};

void retval_counts_add(struct retval_counts *counts, int32_t retval);

/* [{retval, name, count}] */
void json_write_retval_counts(struct json_writer *writer, const struct retval_counts *counts,
			      uint32_t prog_type);

/* The first few, as in "XDP_PASS x90, XDP_DROP x10". The caller frees the text. */
char *retval_counts_text(const struct retval_counts *counts, uint32_t prog_type);
