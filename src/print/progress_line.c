#include "print/progress_line.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"

#define PERIOD (200 * MILLISECOND)
#define WIDTH 60

static void show(struct progress *progress, const char *doing, uint64_t done, uint64_t total)
{
	struct progress_line *line = (struct progress_line *)progress;
	uint64_t now = now_ns();
	char text[WIDTH + 1];

	if (now < line->next)
		return;
	line->next = now + PERIOD;
	line->shown = true;
	if (total)
		snprintf(text, sizeof(text), "%s: %" PRIu64 " of %" PRIu64 " entries", doing, done,
			 total);
	else
		snprintf(text, sizeof(text), "%s: %" PRIu64 " entries", doing, done);
	fprintf(stderr, "\r%-*s", WIDTH, text);
}

struct progress *progress_start(struct progress_line *line, bool beside_output)
{
	bool wanted = isatty(STDERR_FILENO) && !(beside_output && isatty(STDOUT_FILENO));

	*line = (struct progress_line){ .progress = { .show = wanted ? show : NULL },
					.next = now_ns() + PERIOD };
	return &line->progress;
}

void progress_end(struct progress_line *line)
{
	if (line->shown)
		fprintf(stderr, "\r%*s\r", WIDTH, "");
	line->shown = false;
}
