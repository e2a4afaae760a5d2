#include "print/hexdump.h"

#include <sys/param.h>

#define ROW 16

static void plain_row(struct out *out, const unsigned char *bytes, size_t offset, size_t count)
{
	out_text(out, "%07zx\t", offset);
	for (size_t i = 0; i < ROW; i++) {
		if (i < count)
			out_text(out, "%02x", bytes[i]);
		out_text(out, "%s%s", i < count ? "" : "  ", i % 2 ? " " : "");
	}
	out_text(out, "| ");
	for (size_t i = 0; i < count; i++)
		out_text(out, "%c%s", bytes[i] >= ' ' && bytes[i] <= '~' ? bytes[i] : '.',
			 i == ROW / 2 - 1 ? " " : "");
	out_text(out, "\n");
}

void out_hexdump(struct out *out, const char *key, const void *data, size_t size)
{
	const unsigned char *bytes = data;

	out_array(out, key);
	for (size_t i = 0; i < size; i++) {
		out_u64(out, "", NULL, bytes[i]);
		if (i % ROW == 0)
			plain_row(out, bytes + i, i, MIN(ROW, size - i));
	}
	out_end(out);
}
