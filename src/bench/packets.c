#include "bench/packets.h"

unsigned char *packets_add(struct packets *packets, size_t size)
{
	struct packet packet = { packets->bytes.len, size, packets->all.len + 1 };

	*vec_add(&packets->all) = packet;
	return vec_add_many(&packets->bytes, size);
}

void packets_free(struct packets *packets)
{
	vec_free(&packets->all);
	vec_free(&packets->bytes);
}
