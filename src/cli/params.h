/* The kinds of argument that need no kernel. Each comment gives the type of the field. */
#pragma once

#include "cli/command.h"

struct optional_u32 {
	bool given;
	uint32_t value;
};

struct percentage {
	bool given;
	double percent;
};

extern const struct param_type param_percentage; /* struct percentage */
extern const struct param_type param_flag;	 /* bool */
extern const struct param_type param_word;	 /* const char * */
extern const struct param_type param_path;	 /* const char * */
extern const struct param_type param_u32;	 /* struct optional_u32 */
extern const struct param_type param_count;	 /* the same, and above 0 */
extern const struct param_type param_duration;	 /* uint64_t: ns, and 0 if not given */
extern const struct param_type param_choice;	 /* int: 1 for the first choice, 0 if not given */
extern const struct param_type param_device;	 /* unsigned int: a network device's index */
extern const struct param_type param_command;	 /* char *const *: an argv; its keyword is "--" */

/* Parses the "PATH [name NAME]" that follows the word "file". WHAT describes NAME in an error. */
int parser_path_and_name(struct parser *parser, const char *what, const char **path,
			 const char **name);

/* For types that hold a number. */
int parser_u32(struct parser *parser, const char *what, uint32_t *value);
