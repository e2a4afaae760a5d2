/*
 * Loads each program of some objects as it is, and as a counted copy. A packet program is then run
 * in both forms, which must return the same values and packets, and leave the same maps.
 *
 * It prints a line for each program that this kernel takes: "loads", "same", "differs" or
 * "refused", and then the name.
 *
 * usage: count_corpus OBJECT...
 */
#include <netinet/in.h>
#include <sched.h>
#include <zlib.h>

#include "count/counted_object.h"
#include "kernel/libbpf_log.h"
#include "kernel/test_run.h"
#include "object/setup.h"

#define PORT 53
#define LARGEST_VALUE (1 << 20)

static unsigned char value[LARGEST_VALUE];

/* Some objects leave the sizes of their maps to their loaders. Returns the program's descriptor. */
static int load(struct object_file *file, const char *path, const char *name,
		struct program_loader loader)
{
	struct object_setup setup = { .private_maps = true, .loader = loader };
	struct bpf_program *program;
	struct bpf_map *map;
	struct error err;

	if (object_file_open(file, path, NULL, &err) || object_set_up(file, &setup, &err) ||
	    object_choose_program(file, name, &program, &err))
		return -1;
	bpf_object__for_each_map(map, file->object)
		if (!bpf_map__max_entries(map) &&
		    bpf_map__type(map) != BPF_MAP_TYPE_PERF_EVENT_ARRAY)
			bpf_map__set_max_entries(map, 16);
	return object_load(file, &setup, NULL, &err) ? -1 : bpf_program__fd(program);
}

static uLong add_maps(uLong sum, const struct object_file *file)
{
	struct bpf_map *map;

	bpf_object__for_each_map(map, file->object) {
		size_t size = (bpf_map__value_size(map) + 8) * (size_t)libbpf_num_possible_cpus();
		unsigned char key[512], *previous = NULL;

		while (size < sizeof(value) &&
		       !bpf_map_get_next_key(bpf_map__fd(map), previous, key)) {
			memset(value, 0, size);
			bpf_map_lookup_elem(bpf_map__fd(map), previous = key, value);
			sum += crc32_z(crc32_z(0, key, bpf_map__key_size(map)), value, size);
		}
	}
	return sum;
}

/* A checksum of all that the program does with TCP and UDP packets of many lengths. */
static uLong behaviour(const struct object_file *file, int fd)
{
	int ports = bpf_object__find_map_fd_by_name(file->object, "filter_ports");
	unsigned char output[256];
	uLong sum = 0;

	/* This makes xdp-filter's programs match some of the packets. */
	memset(value, 0x0f, sizeof(value));
	bpf_map_update_elem(ports, &(uint32_t){ htons(PORT) }, value, BPF_ANY);
	for (unsigned int number = 0; number < 400; number++) {
		unsigned char packet[128] = { [12] = 0x08, [14] = 0x45, [39] = 20, [46] = 0x50 };
		LIBBPF_OPTS(bpf_test_run_opts, test, .data_in = packet,
			    .data_size_in = 34 + number % 47, .data_out = output,
			    .data_size_out = sizeof(output));

		packet[23] = number & 1 ? IPPROTO_TCP : IPPROTO_UDP;
		packet[37] = PORT + number % 3;
		if (bpf_prog_test_run_opts(fd, &test))
			return 0;
		sum = crc32_z(sum + test.retval, output, test.data_size_out);
	}
	return add_maps(sum, file);
}

static void try_program(const char *path, const struct bpf_program *program)
{
	cleanup(counted_object_close) struct counted_object counted = {};
	cleanup(object_file_close) struct object_file original = {};
	cleanup(object_file_close) struct object_file copy = {};
	const char *name = bpf_program__name(program), *refusal = NULL;
	int original_fd = load(&original, path, name, (struct program_loader){}), copy_fd;
	uLong expected;

	if (original_fd < 0)
		return;
	copy_fd = load(&copy, path, name, counted_object_loader(&counted));
	vec_each(each, &counted.programs)
		refusal = refusal ?: (*each)->refusal;
	if (copy_fd < 0 || !counted.programs.len)
		printf("differs %s: it does not load\n", name);
	else if (refusal)
		printf("refused %s: %s\n", name, refusal);
	else if (test_run_kind(bpf_program__type(program)) != TEST_RUN_PACKET ||
		 !(expected = behaviour(&original, original_fd)))
		printf("loads %s\n", name);
	else
		printf("%s %s\n", behaviour(&copy, copy_fd) == expected ? "same" : "differs", name);
}

int main(int argc, char **argv)
{
	cpu_set_t one_cpu = {};

	/* So that both forms use the same part of a per-CPU map. */
	CPU_SET(sched_getcpu(), &one_cpu);
	sched_setaffinity(0, sizeof(one_cpu), &one_cpu);
	libbpf_log_start(false);
	for (int i = 1; i < argc; i++) {
		cleanup(object_file_close) struct object_file file = {};
		struct bpf_program *program;
		struct error err;

		if (object_file_open(&file, argv[i], NULL, &err))
			return 1;
		bpf_object__for_each_program(program, file.object)
			try_program(argv[i], program);
	}
	return 0;
}
