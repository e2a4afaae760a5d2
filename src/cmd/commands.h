/* Every command. To add one, write its file, declare it here, and give it a row in table.c. */
#pragma once

#include "cli/command.h"

extern const struct command cmd_root;
extern const struct command cmd_version;

extern const struct command cmd_prog_load;
extern const struct command cmd_prog_loadall;
extern const struct command cmd_prog_pin;
extern const struct command cmd_prog_profile;
extern const struct command cmd_prog_run;
extern const struct command cmd_prog_show;
