/* The three forms of "feature probe": sentences, JSON, and macros for C. */
#pragma once

#include "print/out.h"

struct feature_printer {
	struct out *out;
	const char *prefix; /* prefix of macro names; NULL unless printing macros */
	bool in_section;
};

/* Ends the last section, and starts one unless KEY is NULL. */
void feature_print_section(struct feature_printer *printer, const char *key, const char *doing,
			   const char *title);

/*
 * Prints one feature. For example, KEY is "have_hash_map_type" and SUBJECT is "eBPF map_type hash".
 */
void feature_print_feature(struct feature_printer *printer, const char *key, const char *subject,
			   bool available);

/* The sysctls and the kernel's build options. */
void feature_print_system(struct feature_printer *printer);
