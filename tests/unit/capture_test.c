/* Joining the capture probes' records into packets, and the names of return values. */
#include "tests/unit/unit.h"

#include <linux/bpf.h>

#include "capture/packet_queue.h"
#include "kernel/retval.h"

/* The record is for a packet of the one byte BYTE. */
static void add(struct packet_queue *queue, size_t cpu, uint8_t slot, uint8_t parts, uint64_t time,
		char byte)
{
	struct {
		struct capture_record record;
		char byte;
	} sent = { { .time = time, .captured = 1, .parts = parts, .slot = slot }, byte };

	packet_queue_add(queue, cpu, &sent, sizeof(sent));
}

static void packets_are_joined_by_cpu_and_slot_and_sorted(void **state)
{
	cleanup(packet_queue_done) struct packet_queue queue = {};
	char order[8] = "";

	add(&queue, 0, 0, CAPTURE_BYTES, 0, 'x'); /* the filter drops this one */
	add(&queue, 0, 0, CAPTURE_BYTES, 0, 'b');
	packet_queue_clear(&queue);
	add(&queue, 0, 1, CAPTURE_BYTES, 0, 'c');
	add(&queue, 0, 1, CAPTURE_RESULT, 30, '?');
	add(&queue, 0, 0, CAPTURE_RESULT, 20, '?');
	add(&queue, 5, 0, CAPTURE_BYTES | CAPTURE_RESULT, 10, 'a');
	add(&queue, 0, 0, CAPTURE_RESULT, 40, '?'); /* its packet was lost */
	packet_queue_sort(&queue);
	vec_each(packet, &queue.packets)
		TEXT_APPEND(order, "%c", queue.bytes.at[packet->offset]);
	assert_string_equal(order, "abc");
	assert_int_equal(queue.incomplete, 1);
}

static void a_return_value_is_a_number_or_a_name(void **state)
{
	int32_t value;

	assert_true(retval_parse(BPF_PROG_TYPE_XDP, "XDP_TX", &value) && value == 3);
	assert_true(retval_parse(BPF_PROG_TYPE_SCHED_CLS, "shot", &value) && value == 2);
	assert_true(retval_parse(BPF_PROG_TYPE_SCHED_CLS, "-1", &value) && value == -1);
	assert_false(retval_parse(BPF_PROG_TYPE_XDP, "shot", &value));
	assert_false(retval_parse(BPF_PROG_TYPE_XDP, "4294967297", &value));
}

RUN_TESTS(TEST(packets_are_joined_by_cpu_and_slot_and_sorted),
	  TEST(a_return_value_is_a_number_or_a_name))
