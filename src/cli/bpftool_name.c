#include "cli/bpftool_name.h"

#include "base/text.h"

#define USUAL_FAILURE 255

bool is_called_bpftool(const char *program)
{
	return program && streq(basename(program), "bpftool");
}

/* A person still gets our own explanation, below bpftool's text. */
int error_to_bpftool(struct error *err, bool json)
{
	if (*err->bpftool_text) {
		snprintf(err->detail, sizeof(err->detail), "%s", err->message);
		snprintf(err->message, sizeof(err->message), "%s", err->bpftool_text);
	}
	if (json)
		*err->detail = '\0';
	return err->bpftool_status & 0xff ?: err->no_key ? -ENOENT & 0xff : USUAL_FAILURE;
}
