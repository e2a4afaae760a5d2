#include "print/units.h"

#include <time.h>

#include "base/text.h"

struct short_text bytes_text(double bytes)
{
	static const char units[] = "BKMGT";
	struct short_text result = {};
	size_t unit = 0;

	for (; bytes >= 1024 && units[unit + 1]; unit++)
		bytes /= 1024;
	TEXT_APPEND(result.text, "%.*f%c", unit ? 1 : 0, bytes, units[unit]);
	return result;
}

struct short_text time_of_day(double timestamp)
{
	struct short_text result = {};
	time_t seconds = (time_t)timestamp;
	struct tm local;

	strftime(result.text, sizeof(result.text), "%T", localtime_r(&seconds, &local));
	return result;
}
