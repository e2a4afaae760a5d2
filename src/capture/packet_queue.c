#include "capture/packet_queue.h"

#include "base/search.h"

static struct early_packet *early_slot(struct packet_queue *queue, size_t cpu, size_t slot)
{
	size_t index = cpu * CAPTURE_SLOTS + slot;

	if (index >= queue->early.len)
		vec_add_many(&queue->early, index + 1 - queue->early.len);
	return &queue->early.at[index];
}

static void add_whole(struct packet_queue *queue, const struct capture_record *record,
		      const void *bytes)
{
	*vec_add(&queue->packets) =
		(struct queued_packet){ .record = *record, .offset = queue->bytes.len };
	memcpy(vec_add_many(&queue->bytes, record->captured), bytes, record->captured);
}

void packet_queue_add(struct packet_queue *queue, size_t cpu, const void *data, size_t size)
{
	const unsigned char *bytes = (const unsigned char *)data + sizeof(struct capture_record);
	auto_free unsigned char *earlier = NULL;
	struct capture_record record = {};
	struct early_packet *early;

	if (size >= sizeof(record))
		memcpy(&record, data, sizeof(record));
	if (!record.parts ||
	    ((record.parts & CAPTURE_BYTES) && size - sizeof(record) < record.captured)) {
		queue->incomplete++;
		return;
	}
	early = early_slot(queue, cpu, record.slot);
	earlier = take_ptr(early->bytes);
	if (record.parts == CAPTURE_BYTES)
		*early = (struct early_packet){ .size = record.captured,
						.bytes = xmemdup(bytes, record.captured) };
	else if (record.parts & CAPTURE_BYTES)
		add_whole(queue, &record, bytes);
	else if (earlier && early->size == record.captured)
		add_whole(queue, &record, earlier);
	else
		queue->incomplete++;
}

static int by_time(const void *a, const void *b)
{
	const struct queued_packet *first = a, *second = b;

	return COMPARE(first->record.time, second->record.time) ?:
		       COMPARE(first->offset, second->offset);
}

void packet_queue_sort(struct packet_queue *queue)
{
	vec_sort(&queue->packets, by_time);
}

void packet_queue_clear(struct packet_queue *queue)
{
	queue->packets.len = queue->bytes.len = 0;
}

void packet_queue_done(struct packet_queue *queue)
{
	vec_each(early, &queue->early)
		free(early->bytes);
	vec_done(&queue->early);
	vec_done(&queue->packets);
	vec_done(&queue->bytes);
}
