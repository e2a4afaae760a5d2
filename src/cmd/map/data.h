/*
 * DATA as an argument. The parser only finds which words belong to it. The command then opens the
 * map, and encodes them with entry_data_encode().
 *
 * A command that has DATA also has the arguments of typing.h.
 */
#pragma once

#include "cmd/selectors.h"

struct data_words {
	char *const *at;
	size_t count;	  /* 0 if it was not given */
	const char *file; /* for "keys FILE": the file to read the keys from */
};

extern const struct param_type param_key;	/* struct data_words */
extern const struct param_type param_keys_file; /* the same */
extern const struct param_type param_value;	/* the same */

/* In the order of BPF_ANY, BPF_NOEXIST and BPF_EXIST, with NULL last. */
extern const char *const update_flag_words[];
