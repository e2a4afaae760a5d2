#include <string.h>

#include "bench/bench.h"

#define TIMED_PACKETS 4096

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
		int ret = packets_run(&bench->packets, prog, packet, outputs + i * OUTPUT_SIZE,
				      &tests[i]);

		if (packets_note_refusal(&bench->packets, packet, ret))
			return 0;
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
		ret = packets_check(&bench->packets, &bench->results[i].target.prog, err);
	if (ret)
		return ret;
	vec_each(packet, &bench->packets.all) {
		ret = dry_run_packet(bench, packet, outputs, err);
		if (ret < 0)
			return ret;
		if (ret)
			bench->packets.all.at[kept++] = *packet;
	}
	bench->packets.all.len = bench->n_packets = kept;
	thin_out(&bench->packets);
	return kept ? 0 : fail_all_refused(&bench->packets, err);
}
