#include "bench/packets.h"

#include <string.h>
#include <sys/param.h>

unsigned char *packets_add(struct packets *packets, size_t size)
{
	struct packet packet = { .offset = packets->bytes.len,
				 .size = size,
				 .number = packets->all.len + 1 };

	*vec_add(&packets->all) = packet;
	return vec_add_many(&packets->bytes, size);
}

bool looks_like_capture(const void *bytes, size_t size)
{
	uint32_t magic = 0;

	memcpy(&magic, bytes, MIN(size, sizeof(magic)));
	return magic == 0xa1b2c3d4 || magic == 0xa1b23c4d || magic == 0x0a0d0d0a;
}

void packets_done(struct packets *packets)
{
	vec_done(&packets->all);
	vec_done(&packets->bytes);
}
