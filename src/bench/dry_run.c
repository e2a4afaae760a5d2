#include <bpf/libbpf.h>
#include <string.h>

#include "bench/bench.h"
#include "bench/round.h"

#define TIMED_PACKETS 4096

/* A packet size that every kernel accepts, including the Ethernet header. */
#define USUAL_PACKET 1514

static bool output_is(const struct bpf_test_run_opts *test, const void *bytes, size_t size)
{
	return test->data_size_out == size && (!size || !memcmp(test->data_out, bytes, size));
}

/* Returns 1 if the kernel accepts the packet for every target, and 0 if it refuses it. */
static int dry_run_packet(struct bench *bench, const struct packet *packet, char *outputs,
			  struct error *err)
{
	struct bpf_test_run_opts tests[2] = {};
	bool same_retval, same_packet;

	for (size_t i = 0; i < bench->count; i++) {
		const struct prog *prog = &bench->results[i].target.prog;
		int ret = run_packet(bench, prog, packet, outputs + i * OUTPUT_SIZE, &tests[i]);

		if (ret == -EINVAL ||
		    ((ret == -ENOMEM || ret == -EMSGSIZE) && packet->size > USUAL_PACKET)) {
			++*(packet->size > USUAL_PACKET ? &bench->too_long : &bench->too_short);
			return 0;
		}
		if (ret)
			return fail_test_run(prog, &tests[i], ret, err);
	}
	for (size_t i = 0; i < bench->count; i++) {
		retval_counts_add(&bench->results[i].retvals, (int32_t)tests[i].retval);
		bench->results[i].rewritten +=
			!output_is(&tests[i], tests[i].data_in, packet->size);
	}
	same_retval = bench->count == 1 || tests[0].retval == tests[1].retval;
	same_packet = bench->count == 1 ||
		      output_is(&tests[0], tests[1].data_out, tests[1].data_size_out);
	bench->different_retvals += !same_retval;
	bench->different_packets += !same_packet;
	if (!bench->first_difference && (!same_retval || !same_packet))
		bench->first_difference = packet->number;
	return 1;
}

static int check_input(const struct bench *bench, const struct prog *prog, struct error *err)
{
	bool takes_packet = test_run_kind(prog->info.type) == TEST_RUN_PACKET;

	if (takes_packet && !bench->packets.all.len)
		return fail_usage(err, "%s runs on packets: add 'data_in FILE' or 'pcap FILE'",
				  prog->name);
	if (!takes_packet && bench->packets.bytes.len)
		return fail_usage(err,
				  "%s is a %s program, which takes no packet, only 'ctx_in FILE'",
				  prog->name, libbpf_bpf_prog_type_str(prog->info.type));
	return 0;
}

static int fail_all_refused(const struct bench *bench, struct error *err)
{
	if (bench->context.size ||
	    test_run_kind(bench->results->target.prog.info.type) != TEST_RUN_PACKET)
		return hint(
			err,
			fail(err, -EINVAL,
			     "the kernel refuses a context of %zu bytes, or every packet",
			     bench->context.size),
			"'ctx_in' holds the struct that the program's type takes, with only the fields that a test may set");
	return hint(
		err,
		fail(err, -EINVAL, "the kernel refuses every packet: %llu too short, %llu too long",
		     (unsigned long long)bench->too_short, (unsigned long long)bench->too_long),
		"a packet has a whole Ethernet header of 14 bytes, and is at most about a page long");
}

/*
 * Keeps a random sample of at most TIMED_PACKETS packets, in their original order. With more, there
 * would be time for too few rounds.
 */
static void thin_out(struct packets *packets)
{
	unsigned short seed[3] = { 1, 2, 3 };
	size_t kept = 0;

	for (size_t i = 0; i < packets->all.len; i++)
		if (erand48(seed) * (double)(packets->all.len - i) < (double)(TIMED_PACKETS - kept))
			packets->all.at[kept++] = packets->all.at[i];
	packets->all.len = kept;
}

int bench_dry_run(struct bench *bench, struct error *err)
{
	auto_free char *outputs = xcalloc(2, OUTPUT_SIZE);
	size_t kept = 0;
	int ret = 0;

	for (size_t i = 0; !ret && i < bench->count; i++)
		ret = check_input(bench, &bench->results[i].target.prog, err);
	if (ret)
		return ret;
	if (!bench->packets.all.len)
		packets_add(&bench->packets, 0);
	vec_each(packet, &bench->packets.all) {
		ret = dry_run_packet(bench, packet, outputs, err);
		if (ret < 0)
			return ret;
		if (ret)
			bench->packets.all.at[kept++] = *packet;
	}
	bench->packets.all.len = bench->n_packets = kept;
	thin_out(&bench->packets);
	return kept ? 0 : fail_all_refused(bench, err);
}
