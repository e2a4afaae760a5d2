/* libbpf's messages: shown with --debug, and otherwise kept in case they explain a failure. */
#pragma once

#include <stdbool.h>

void libbpf_log_start(bool debug);
bool libbpf_log_debugging(void);

/* The warnings since libbpf_log_clear(). */
const char *libbpf_log_warnings(void);
void libbpf_log_clear(void);
