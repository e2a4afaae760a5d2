#include "kernel/map.h"

#include <bpf/libbpf.h>
#include <fcntl.h>
#include <sys/param.h>

#include "base/text.h"
#include "kernel/descriptors.h"
#include "kernel/map_name.h"

int map_read_info(int fd, struct bpf_map_info *info)
{
	uint32_t size = sizeof(*info);

	memset(info, 0, size);
	return bpf_obj_get_info_by_fd(fd, info, &size);
}

static int identify(int fd, bool full_name, struct identity *identity)
{
	struct bpf_map_info info;
	int ret = map_read_info(fd, &info);

	*identity = (struct identity){ .id = info.id };
	TEXT_APPEND(identity->name, "%s", info.name);
	if (full_name && strlen(info.name) == BPF_OBJ_NAME_LEN - 1)
		map_lengthen_name(&info, identity->name);
	return ret;
}

const struct object_kind map_kind = {
	.noun = "map",
	.word = "map",
	.ways = 1 << BY_ID | 1 << BY_NAME | 1 << BY_PIN,
	.next_id = bpf_map_get_next_id,
	.open_id = bpf_map_get_fd_by_id,
	.identify = identify,
};

#define PLAIN (MAP_WALKABLE | MAP_PORTABLE)

static const unsigned int traits[] = {
	[BPF_MAP_TYPE_HASH] = PLAIN | MAP_BUCKETS,
	[BPF_MAP_TYPE_PERCPU_HASH] = PLAIN | MAP_BUCKETS | MAP_PER_CPU,
	[BPF_MAP_TYPE_LRU_HASH] = PLAIN | MAP_BUCKETS | MAP_EVICTS,
	[BPF_MAP_TYPE_LRU_PERCPU_HASH] = PLAIN | MAP_BUCKETS | MAP_EVICTS | MAP_PER_CPU,
	[BPF_MAP_TYPE_LPM_TRIE] = PLAIN | MAP_WALK_SKIPS,
	[BPF_MAP_TYPE_ARRAY] = PLAIN | MAP_INDEXED | MAP_ALWAYS_FULL,
	[BPF_MAP_TYPE_PERCPU_ARRAY] = PLAIN | MAP_INDEXED | MAP_ALWAYS_FULL | MAP_PER_CPU,
	[BPF_MAP_TYPE_PROG_ARRAY] = MAP_WALKABLE | MAP_INDEXED | MAP_OF_PROGS,
	[BPF_MAP_TYPE_ARRAY_OF_MAPS] = MAP_WALKABLE | MAP_INDEXED | MAP_OF_MAPS,
	[BPF_MAP_TYPE_HASH_OF_MAPS] = MAP_WALKABLE | MAP_BUCKETS | MAP_OF_MAPS,
	[BPF_MAP_TYPE_PERF_EVENT_ARRAY] = MAP_WALKABLE | MAP_INDEXED,
	[BPF_MAP_TYPE_CGROUP_ARRAY] = MAP_WALKABLE | MAP_INDEXED,
	[BPF_MAP_TYPE_DEVMAP] = MAP_WALKABLE | MAP_INDEXED,
	[BPF_MAP_TYPE_CPUMAP] = MAP_WALKABLE | MAP_INDEXED,
	[BPF_MAP_TYPE_XSKMAP] = MAP_WALKABLE | MAP_INDEXED,
	[BPF_MAP_TYPE_SOCKMAP] = MAP_WALKABLE | MAP_INDEXED,
	[BPF_MAP_TYPE_REUSEPORT_SOCKARRAY] = MAP_WALKABLE | MAP_INDEXED,
	[BPF_MAP_TYPE_DEVMAP_HASH] = MAP_WALKABLE,
	[BPF_MAP_TYPE_SOCKHASH] = MAP_WALKABLE,
	[BPF_MAP_TYPE_STACK_TRACE] = MAP_WALKABLE,
	[BPF_MAP_TYPE_STRUCT_OPS] = MAP_WALKABLE,
	[BPF_MAP_TYPE_CGROUP_STORAGE] = MAP_WALKABLE,
	[BPF_MAP_TYPE_PERCPU_CGROUP_STORAGE] = MAP_WALKABLE | MAP_PER_CPU,
	[BPF_MAP_TYPE_QUEUE] = MAP_POPS,
	[BPF_MAP_TYPE_STACK] = MAP_POPS,
	[MAP_TYPE_INSN_ARRAY] = MAP_WALKABLE | MAP_INDEXED,
	[MAP_TYPE_RHASH] = PLAIN | MAP_WALK_SKIPS,
};

bool map_is(const struct map *map, unsigned int any_of)
{
	return map->info.type < ARRAY_SIZE(traits) && (traits[map->info.type] & any_of);
}

const char *map_type_name(uint32_t type)
{
	return map_type_str(type) ?: "unknown";
}

int map_type_by_name(const char *name)
{
	const char *known;

	for (int type = 1; (known = map_type_str(type)); type++)
		if (starts_with(known, name) && *name)
			return type;
	return -ENOENT;
}

int map_adopt(struct map *map, int fd, struct error *err)
{
	int ret, cpus;

	*map = (struct map){ .fd = fd };
	if (fd < 0)
		return fd;
	ret = map_read_info(fd, &map->info);
	if (ret)
		return fail_bpf(err, ret, "cannot read the map's details");
	TEXT_APPEND(map->name, "%s%s(id %u)", map->info.name, *map->info.name ? " " : "the map ",
		    map->info.id);
	cpus = map_is(map, MAP_PER_CPU) ? libbpf_num_possible_cpus() : 0;
	if (cpus < 0)
		return fail_sys(err, cpus, "cannot count the possible CPUs");
	map->n_cpus = cpus;
	map->span = cpus ? (size_t)cpus * roundup(map->info.value_size, 8) : map->info.value_size;
	return 0;
}

void map_close(struct map *map)
{
	closep(&map->fd);
}

bool map_is_frozen(const struct map *map)
{
	uint64_t frozen;

	return descriptor_number(map->fd, "frozen", &frozen) && frozen;
}

int map_check_writable(const struct map *map, struct error *err)
{
	if (map_is_frozen(map))
		return hint(
			err, fail(err, -EPERM, "%s is frozen, and so read-only", map->name),
			"a map cannot be unfrozen: load its program again with the new contents");
	if ((fcntl(map->fd, F_GETFL) & O_ACCMODE) == O_RDONLY)
		return hint(err, fail(err, -EPERM, "%s is read-only for this user", map->name),
			    "run this as root, or make the pin writable");
	return 0;
}

int map_check_walkable(const struct map *map, struct error *err)
{
	uint32_t type = map->info.type;
	int ret;

	if (map_is(map, MAP_WALKABLE))
		return 0;
	ret = fail(err, -EOPNOTSUPP, "%s is a %s, whose entries the kernel cannot list", map->name,
		   map_type_name(type));
	if (map_is(map, MAP_POPS))
		return hint(err, ret, "'map peek' shows the next value, and 'map pop' takes it");
	if (type == BPF_MAP_TYPE_RINGBUF)
		return hint(err, ret, "'map event_pipe' reads its records");
	if (type == BPF_MAP_TYPE_BLOOM_FILTER)
		return hint(err, ret, "'map peek MAP value DATA' tests for one value");
	if (type == MAP_TYPE_ARENA)
		return hint(err, ret, "it is memory that a process maps, and has no entries");
	return hint(err, ret, "'map lookup' may read one entry");
}
