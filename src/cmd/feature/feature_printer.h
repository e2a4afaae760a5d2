/* The three forms of "feature probe": sentences, JSON, and macros for C. */
#pragma once

#include "print/out.h"

struct sheet {
	struct out *out;
	const char *prefix; /* of the macros; NULL for the other forms */
	bool in_section;
};

/* Ends the last section, and starts one unless KEY is NULL. */
void sheet_section(struct sheet *sheet, const char *key, const char *doing, const char *title);

/* Such as "have_hash_map_type", and "eBPF map_type hash". */
void sheet_feature(struct sheet *sheet, const char *key, const char *subject, bool available);

/* The sysctls and the kernel's build options. */
void sheet_system(struct sheet *sheet);
