#include "kernel/libbpf_log.h"

#include <bpf/libbpf.h>
#include <string.h>

/* libbpf's callback takes no context, so this state cannot live with a caller. */
static char warnings[2048];
static bool debugging;

static int receive(enum libbpf_print_level level, const char *format, va_list args)
{
	size_t used = strlen(warnings);

	if (debugging)
		return vfprintf(stderr, format, args);
	if (level != LIBBPF_WARN)
		return 0;
	return vsnprintf(warnings + used, sizeof(warnings) - used, format, args);
}

void libbpf_log_start(bool debug)
{
	debugging = debug;
	libbpf_set_print(receive);
}

bool libbpf_log_debugging(void)
{
	return debugging;
}

const char *libbpf_log_warnings(void)
{
	return warnings;
}

void libbpf_log_clear(void)
{
	*warnings = '\0';
}
