#include "base/number.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

#include "base/cleanup.h"
#include "base/text.h"

/* Leaves room to add a duration to the clock. It is still more than bpftool's 2^32 seconds. */
#define LONGEST_NS 9e18

int parse_u64(const char *text, int base, uint64_t max, uint64_t *value)
{
	char *end;

	if (!isxdigit((unsigned char)*text))
		return -EINVAL;
	errno = 0;
	*value = strtoull(text, &end, base);
	if (*end)
		return -EINVAL;
	return errno || *value > max ? -ERANGE : 0;
}

int parse_decimal(const char *text, const char *suffix, double *value)
{
	size_t length = strspn(text, "0123456789.");
	char *end;

	*value = strtod(text, &end);
	return length && end == text + length && (!*end || streq(end, suffix)) ? 0 : -EINVAL;
}

static int parse_with_units(const char *text, double smallest_unit, uint64_t *ns)
{
	static const struct {
		const char *suffix;
		double ns;
	} units[] = { { "s", 1e9 },    { "ms", 1e6 }, { "m", 60e9 },
		      { "h", 3600e9 }, { "us", 1e3 }, { "ns", 1 } };

	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		double value;

		if (units[i].ns < smallest_unit || parse_decimal(text, units[i].suffix, &value))
			continue;
		value = value * units[i].ns + 0.5;
		if (value < 1 || value > LONGEST_NS)
			return -ERANGE;
		*ns = (uint64_t)value;
		return 0;
	}
	return -EINVAL;
}

int parse_duration(const char *text, uint64_t *ns)
{
	return parse_with_units(text, 1e6, ns);
}

int parse_short_duration(const char *text, uint64_t *ns)
{
	return parse_with_units(text, 1, ns);
}
