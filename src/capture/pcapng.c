#include "capture/pcapng.h"

#include <linux/bpf.h>
#include <sys/param.h>

#include "base/alloc.h"
#include "kernel/retval.h"

enum {
	SECTION_BLOCK = 0x0a0d0d0a,
	INTERFACE_BLOCK = 1,
	PACKET_BLOCK = 6,
	BYTE_ORDER_MAGIC = 0x1a2b3c4d,

	OPTION_END = 0,
	OPTION_COMMENT = 1,
	SECTION_APPLICATION = 4,
	INTERFACE_NAME = 2,
	INTERFACE_RESOLUTION = 9,
	PACKET_VERDICT = 7,

	LINK_ETHERNET = 1,
	LINK_RAW_IP = 101,
	VERDICT_TC = 1,
	VERDICT_XDP = 2,
	NANOSECONDS = 9, /* as a negative power of ten */
};

struct piece {
	uint16_t option; /* OPTION_END for a piece that is not an option */
	const void *data;
	size_t size;
};

/* Every piece is padded to four bytes, and the block's length stands at both its ends. */
static void write_block(struct pcapng *pcapng, uint32_t type, const struct piece *pieces,
			size_t count)
{
	static const uint32_t zero;
	FILE *file = pcapng->file;
	uint32_t length = 4 * sizeof(uint32_t);

	for (size_t i = 0; i < count; i++)
		length += roundup(pieces[i].size, 4) + (pieces[i].option ? 4 : 0);
	pcapng->size += length;
	fwrite((uint32_t[]){ type, length }, sizeof(uint32_t), 2, file);
	for (const struct piece *piece = pieces; piece < pieces + count; piece++) {
		if (piece->option)
			fwrite((uint16_t[]){ piece->option, piece->size }, sizeof(uint16_t), 2,
			       file);
		fwrite(piece->data, 1, piece->size, file);
		fwrite(&zero, 1, roundup(piece->size, 4) - piece->size, file);
	}
	fwrite((uint32_t[]){ OPTION_END, length }, sizeof(uint32_t), 2, file);
}

void pcapng_start(struct pcapng *pcapng)
{
	/* Version 1.0, and a section whose length is not given. */
	const uint32_t head[] = { BYTE_ORDER_MAGIC, 1, UINT32_MAX, UINT32_MAX };
	const struct piece pieces[] = {
		{ .data = head, .size = sizeof(head) },
		{ .option = SECTION_APPLICATION, .data = "bpfgauge", .size = strlen("bpfgauge") },
	};

	write_block(pcapng, SECTION_BLOCK, pieces, ARRAY_SIZE(pieces));
}

static uint32_t interface_for(struct pcapng *pcapng, bool no_ethernet)
{
	const uint32_t head[] = { no_ethernet ? LINK_RAW_IP : LINK_ETHERNET, CAPTURE_MOST_BYTES };
	const struct piece pieces[] = {
		{ .data = head, .size = sizeof(head) },
		{ .option = INTERFACE_NAME,
		  .data = pcapng->prog_name,
		  .size = strlen(pcapng->prog_name) },
		{ .option = INTERFACE_RESOLUTION, .data = &(uint8_t){ NANOSECONDS }, .size = 1 },
	};

	if (!pcapng->interfaces[no_ethernet]) {
		write_block(pcapng, INTERFACE_BLOCK, pieces, ARRAY_SIZE(pieces));
		pcapng->interfaces[no_ethernet] = ++pcapng->n_interfaces;
	}
	return pcapng->interfaces[no_ethernet] - 1;
}

static size_t describe(const struct pcapng *pcapng, const struct capture_record *record,
		       char *comment, size_t size)
{
	const char *name = retval_name(pcapng->prog_type, record->retval);

	if (name)
		return snprintf(comment, size, "%s, %llu ns", name, record->duration);
	return snprintf(comment, size, "%d, %llu ns", record->retval, record->duration);
}

void pcapng_add(struct pcapng *pcapng, const struct capture_record *record, const void *bytes)
{
	uint64_t time = record->time + pcapng->clock_offset;
	const uint32_t head[] = { interface_for(pcapng, record->no_ethernet), time >> 32, time,
				  record->captured, record->length };
	const struct __attribute__((packed)) {
		uint8_t kind;
		int64_t value;
	} verdict = { .kind = pcapng->prog_type == BPF_PROG_TYPE_XDP ? VERDICT_XDP : VERDICT_TC,
		      .value = record->retval };
	char comment[64];
	const struct piece pieces[] = {
		{ .data = head, .size = sizeof(head) },
		{ .data = bytes, .size = record->captured },
		{ .option = OPTION_COMMENT,
		  .data = comment,
		  .size = describe(pcapng, record, comment, sizeof(comment)) },
		{ .option = PACKET_VERDICT, .data = &verdict, .size = sizeof(verdict) },
	};

	write_block(pcapng, PACKET_BLOCK, pieces, ARRAY_SIZE(pieces));
}

/* libpcap refuses a file that describes no interface. */
void pcapng_finish(struct pcapng *pcapng)
{
	if (!pcapng->n_interfaces)
		interface_for(pcapng, false);
}
