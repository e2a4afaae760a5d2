#include "map_errors/failure_probes.h"

#include <fcntl.h>
#include <sys/param.h>

#include "kernel/btf.h"
#include "kernel/libbpf_log.h"
#include "kernel/map.h"
#include "kernel/prog.h"
#include "skeleton/map_errors.skel.h"

#define TYPE(name) MAP_TYPE_BIT(BPF_MAP_TYPE_##name)

static const struct function {
	const char *name;
	unsigned int arguments; /* as the probe assumes */
	uint64_t types;
} functions[] = {
	{ "htab_map_update_elem", 4, TYPE(HASH) },
	{ "htab_percpu_map_update_elem", 4, TYPE(PERCPU_HASH) },
	{ "htab_lru_map_update_elem", 4, TYPE(LRU_HASH) },
	{ "htab_lru_percpu_map_update_elem", 4, TYPE(LRU_PERCPU_HASH) },
	{ "htab_lru_map_delete_node", 2, TYPE(LRU_HASH) | TYPE(LRU_PERCPU_HASH) },
	{ "array_map_update_elem", 4, TYPE(ARRAY) | TYPE(PERCPU_ARRAY) },
	{ "trie_update_elem", 4, TYPE(LPM_TRIE) },
	{ "queue_stack_map_push_elem", 3, TYPE(QUEUE) | TYPE(STACK) },
};

static uint64_t types_of(const struct probe_plan *plan, bool refused)
{
	uint64_t types = 0;

	for (size_t i = 0; i < ARRAY_SIZE(functions); i++)
		if ((plan->refused >> i & 1) == refused)
			types |= functions[i].types;
	return types;
}

uint64_t probe_plan_sees_some(const struct probe_plan *plan)
{
	return types_of(plan, false);
}

uint64_t probe_plan_sees_all(const struct probe_plan *plan)
{
	return types_of(plan, false) & ~types_of(plan, true);
}

/* Loads, and does not attach, an empty probe. A function with other arguments is not tried. */
static int try_function(const struct btf *kernel, const struct function *function)
{
	const struct bpf_insn insns[] = { { .code = BPF_ALU64 | BPF_MOV | BPF_K },
					  { .code = BPF_JMP | BPF_EXIT } };
	int id = btf__find_by_name_kind(kernel, function->name, BTF_KIND_FUNC);
	LIBBPF_OPTS(bpf_prog_load_opts, opts, .expected_attach_type = BPF_TRACE_FEXIT,
		    .attach_btf_id = id);
	auto_close int fd = -1;

	if (id < 0 || btf_vlen(btf__type_by_id(kernel, btf__type_by_id(kernel, id)->type)) !=
			      function->arguments)
		return -ENOENT;
	fd = bpf_prog_load(BPF_PROG_TYPE_TRACING, OWN_PREFIX "empty", "GPL", insns,
			   ARRAY_SIZE(insns), &opts);
	return MIN(fd, 0);
}

int probe_plan_check(struct probe_plan *plan, struct error *err)
{
	auto_btf struct btf *kernel = btf__load_vmlinux_btf();

	plan->refused = UINT32_MAX;
	if (!kernel)
		return fail(err, -EOPNOTSUPP,
			    "counting failures needs the kernel's BTF (CONFIG_DEBUG_INFO_BTF)");
	for (size_t i = 0; i < ARRAY_SIZE(functions); i++) {
		int ret = try_function(kernel, &functions[i]);

		if ((ret == -EPERM && !have_privilege()) || ret == -EMFILE || ret == -ENOMEM)
			return fail_bpf(err, ret, "cannot load the probes");
		if (ret == -EPERM)
			return fail(
				err, -EOPNOTSUPP,
				"counting failures needs fentry and fexit programs, which this kernel refuses, by a security policy or lockdown");
		if (!ret)
			plan->refused &= ~(1U << i);
	}
	return 0;
}

static size_t function_of(const struct bpf_program *program)
{
	const char *name = strchr(bpf_program__section_name(program), '/') + 1;
	size_t index = 0;

	while (index + 1 < ARRAY_SIZE(functions) && !streq(functions[index].name, name))
		index++;
	return index;
}

static int load(struct map_errors_bpf *skeleton, const struct probe_plan *plan)
{
	struct bpf_program *program;
	struct bpf_map_info info;
	int ret;

	bpf_object__for_each_program(program, skeleton->obj) {
		size_t index = function_of(program);

		bpf_program__set_autoload(program, (functions[index].types & plan->wanted) &&
							   !(plan->refused >> index & 1));
	}
	skeleton->rodata->watches_all = !plan->maps;
	bpf_map__set_max_entries(skeleton->maps.bpfgauge_chosen, plan->maps ? plan->maps->len : 1);
	libbpf_log_clear();
	ret = map_errors_bpf__load(skeleton);
	ret = ret ?: map_read_info(bpf_map__fd(skeleton->maps.bpfgauge_sites), &info);
	if (ret)
		return ret;
	skeleton->bss->own_map_id = info.id;
	for (size_t i = 0; !ret && plan->maps && i < plan->maps->len; i++)
		ret = bpf_map_update_elem(bpf_map__fd(skeleton->maps.bpfgauge_chosen),
					  &plan->maps->at[i], &(uint32_t){ 1 }, BPF_ANY);
	return ret;
}

int failure_probes_open(struct failure_probes *probes, struct probe_plan *plan, struct error *err)
{
	struct map_errors_bpf *skeleton = probes->skeleton = must(map_errors_bpf__open());
	int ret = load(skeleton, plan);

	if (ret) {
		ret = fail_bpf(err, ret, "cannot load the probes");
		error_keep_tail(err, libbpf_log_warnings());
		return ret;
	}
	for (int i = 0; i < skeleton->skeleton->prog_cnt; i++) {
		const struct bpf_prog_skeleton *each = &skeleton->skeleton->progs[i];

		if (!bpf_program__autoload(*each->prog) ||
		    (*each->link = bpf_program__attach(*each->prog)))
			continue;
		if (errno == EMFILE || errno == ENOMEM)
			return fail_sys(err, -errno, "cannot attach the probes");
		plan->refused |= 1U << function_of(*each->prog);
	}
	return 0;
}

void failure_probes_stop(struct failure_probes *probes)
{
	map_errors_bpf__detach(probes->skeleton);
}

int failure_probes_sites(const struct failure_probes *probes, struct error *err)
{
	int fd = fcntl(bpf_map__fd(probes->skeleton->maps.bpfgauge_sites), F_DUPFD_CLOEXEC, 0);

	return fd < 0 ? fail_sys(err, -errno, "cannot read the probes' counts") : fd;
}

int failure_probes_totals(const struct failure_probes *probes, struct failure_totals *totals,
			  uint64_t *skipped, struct error *err)
{
	int n_cpus = MAX(libbpf_num_possible_cpus(), 1);
	auto_free struct failure_totals *cpus = xcalloc(n_cpus, sizeof(*cpus));
	int ret = bpf_map_lookup_elem(bpf_map__fd(probes->skeleton->maps.bpfgauge_totals),
				      &(uint32_t){ 0 }, cpus);
	struct bpf_program *program;
	struct bpf_prog_info info;

	*totals = (struct failure_totals){};
	for (int cpu = 0; cpu < n_cpus; cpu++) {
		totals->calls += cpus[cpu].calls;
		totals->noting_ns += cpus[cpu].noting_ns;
		totals->lost += cpus[cpu].lost;
		totals->own_misses += cpus[cpu].own_misses;
	}
	*skipped = 0;
	bpf_object__for_each_program(program, probes->skeleton->obj)
		if (!ret && bpf_program__autoload(program) &&
		    !(ret = prog_read_info(bpf_program__fd(program), &info)))
			*skipped += info.recursion_misses;
	*skipped -= MIN(*skipped, totals->own_misses);
	return ret ? fail_sys(err, ret, "cannot read the probes' counts") : 0;
}

void failure_probes_close(struct failure_probes *probes)
{
	map_errors_bpf__destroy(take_ptr(probes->skeleton));
}
