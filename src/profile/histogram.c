#include "profile/histogram.h"

#include <sys/param.h>

#include "skeleton/buckets.h"

#define MAX_BARS 24
#define BAR_WIDTH 36

struct bar {
	size_t first, last; /* buckets */
	uint64_t count;
};

/*
 * Merges WIDTH buckets into each bar, and skips empty bars. Returns false if that needs more than
 * MAX_BARS.
 */
static bool merge(const uint64_t *buckets, size_t width, struct bar *bars, size_t *count)
{
	*count = 0;
	for (size_t i = 0; i < BUCKET_COUNT; i++) {
		if (!buckets[i])
			continue;
		if (!*count || bars[*count - 1].first / width != i / width) {
			if (*count == MAX_BARS)
				return false;
			bars[(*count)++] = (struct bar){ .first = i };
		}
		bars[*count - 1].last = i;
		bars[*count - 1].count += buckets[i];
	}
	return true;
}

void out_histogram(struct out *out, const struct figures *figures)
{
	uint64_t tallest = 1, all = 0;
	struct bar bars[MAX_BARS];
	size_t count;

	for (size_t width = 1; !merge(figures->buckets, width, bars, &count); width *= 2)
		;
	for (size_t i = 0; i < count; i++) {
		tallest = MAX(tallest, bars[i].count);
		all += bars[i].count;
	}
	for (size_t i = 0; i < count; i++) {
		uint64_t length = (bars[i].count * BAR_WIDTH + tallest / 2) / tallest;

		out_text(out, "%10llu .. %-10llu %10llu %6.2f%% |", bucket_lowest(bars[i].first),
			 bucket_lowest(bars[i].last + 1) - 1, (unsigned long long)bars[i].count,
			 100.0 * (double)bars[i].count / (double)all);
		while (length--)
			out_text(out, "#");
		out_text(out, "\n");
	}
}
