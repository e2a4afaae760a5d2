#include "input/packets.h"

#include <byteswap.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/log.h"
#include "kernel/test_run.h"

#define INPUT_LIMIT (1 << 20)

/* A packet size that every kernel accepts, including the Ethernet header. */
#define USUAL_PACKET 1514

unsigned char *packets_add(struct packets *packets, size_t size)
{
	struct packet packet = { .offset = packets->bytes.len,
				 .size = size,
				 .number = packets->all.len + 1 };

	*vec_add(&packets->all) = packet;
	return vec_add_many(&packets->bytes, size);
}

static bool looks_like_capture(const struct blob *file)
{
	static const uint32_t magics[] = { 0xa1b2c3d4, 0xa1b23c4d, 0x0a0d0d0a };
	uint32_t start = 0;

	memcpy(&start, file->data, MIN(file->size, sizeof(start)));
	for (size_t i = 0; i < ARRAY_SIZE(magics); i++)
		if (start == magics[i] || start == bswap_32(magics[i]))
			return true;
	return false;
}

int packets_read(struct packets *packets, const struct packet_source *source, const char *context,
		 struct error *err)
{
	cleanup(blob_done) struct blob packet = {};
	int ret = context ? file_read(context, INPUT_LIMIT, &packets->context, err) : 0;

	packets->given = source->path;
	if (!ret && !source->path)
		packets_add(packets, 0);
	if (ret || !source->path)
		return ret;
	if (source->is_capture)
		return packets_read_capture(packets, source->path, err);
	ret = file_read(source->path, INPUT_LIMIT, &packet, err);
	if (ret)
		return ret;
	if (looks_like_capture(&packet))
		log_warning(
			"%s starts like a capture, and is run as one packet; 'pcap' would read it",
			source->path);
	memcpy(packets_add(packets, packet.size), packet.data, packet.size);
	return 0;
}

int packets_check(const struct packets *packets, const struct prog *prog, struct error *err)
{
	bool takes_packet = test_run_kind(prog->info.type) == TEST_RUN_PACKET;

	if (takes_packet && !packets->given)
		return fail_usage(err, "%s runs on packets: add 'data_in FILE' or 'pcap FILE'",
				  prog->name);
	if (!takes_packet && packets->bytes.len)
		return fail_usage(err,
				  "%s is a %s program, which takes no packet, only 'ctx_in FILE'",
				  prog->name, prog_type_str(prog->info.type));
	return 0;
}

int packets_run(const struct packets *packets, const struct prog *prog, const struct packet *packet,
		void *output, struct bpf_test_run_opts *test)
{
	bool untimed = test_run_kind(prog->info.type) == TEST_RUN_ONCE;
	/* What a syscall program writes to its context comes back in the same buffer. */
	auto_free void *copy = untimed && packets->context.size ?
				       xmemdup(packets->context.data, packets->context.size) :
				       NULL;
	uint64_t start = untimed ? now_ns() : 0;
	int ret;

	*test = (struct bpf_test_run_opts){ .sz = sizeof(*test),
					    .ctx_size_in = packets->context.size };
	test->ctx_in = copy ?: packets->context.size ? packets->context.data : NULL;
	if (packet->size) {
		test->data_in = packets->bytes.at + packet->offset;
		test->data_size_in = packet->size;
		test->data_out = output;
		test->data_size_out = output ? OUTPUT_SIZE : 0;
	}
	ret = test_run(prog, test);
	if (untimed)
		test->duration = now_ns() - start;
	return ret;
}

bool packets_note_refusal(struct packets *packets, const struct packet *packet, int result)
{
	bool is_long = packet->size > USUAL_PACKET;

	if (result != -EINVAL && !(is_long && (result == -ENOMEM || result == -EMSGSIZE)))
		return false;
	++*(is_long ? &packets->too_long : &packets->too_short);
	return true;
}

int fail_all_refused(const struct packets *packets, struct error *err)
{
	if (packets->context.size || !packets->given)
		return hint(
			err,
			fail(err, -EINVAL,
			     "the kernel refuses a context of %zu bytes, or every packet",
			     packets->context.size),
			"'ctx_in' holds the struct that the program's type takes, with only the fields that a test may set");
	return hint(
		err,
		fail(err, -EINVAL, "the kernel refuses every packet: %llu too short, %llu too long",
		     (unsigned long long)packets->too_short, (unsigned long long)packets->too_long),
		"a packet has a whole Ethernet header of 14 bytes, and is at most about a page long; an XDP program for a device map or a CPU map takes none");
}

void packets_warn(const struct packets *packets)
{
	if (packets->too_short || packets->too_long)
		log_warning(
			"packets were skipped: %llu too short for the kernel, and %llu too long",
			(unsigned long long)packets->too_short,
			(unsigned long long)packets->too_long);
	if (packets->truncated)
		log_warning(
			"%llu packets were truncated by the capture, and run as captured; tcpdump -s 0 keeps them whole",
			(unsigned long long)packets->truncated);
	if (packets->has_more)
		log_warning(
			"the capture is longer than %d packets or %d MB, and only that much is used",
			MAX_PACKETS, MAX_PACKET_BYTES >> 20);
}

void packets_done(struct packets *packets)
{
	vec_done(&packets->all);
	vec_done(&packets->bytes);
	blob_done(&packets->context);
}
