/*
 * The kernel's floor for the map benchmarks: batch calls and nothing else.
 *
 * usage: bare_map fill PIN COUNT | read PIN | copy PIN PIN
 */
#include <bpf/bpf.h>
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define BATCH 8192

static struct {
	uint64_t low, high;
} keys[BATCH], values[BATCH];

static int fill(int fd, uint64_t total)
{
	for (uint64_t done = 0; done < total;) {
		uint32_t count = total - done < BATCH ? total - done : BATCH;

		for (uint32_t i = 0; i < count; i++, done++) {
			keys[i].low = done * 0x9e3779b97f4a7c15;
			keys[i].high = (done & 0xffffffff) | UINT64_C(6) << 32;
			values[i].low = done % 100000;
			values[i].high = done * 1500;
		}
		if (bpf_map_update_batch(fd, keys, values, &count, NULL))
			return 1;
	}
	return 0;
}

static int pass_on(int from, int to)
{
	uint64_t position;

	for (void *start = NULL;; start = &position) {
		uint32_t count = BATCH;
		int ret = bpf_map_lookup_batch(from, start, &position, keys, values, &count, NULL);

		if ((ret && ret != -ENOENT) ||
		    (to >= 0 && bpf_map_update_batch(to, keys, values, &count, NULL)))
			return 1;
		if (ret)
			return 0;
	}
}

int main(int argc, char **argv)
{
	if (argc == 4 && !strcmp(argv[1], "fill"))
		return fill(bpf_obj_get(argv[2]), strtoull(argv[3], NULL, 10));
	return argc < 3 || pass_on(bpf_obj_get(argv[2]), argc > 3 ? bpf_obj_get(argv[3]) : -1);
}
