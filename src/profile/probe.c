#include "profile/probe.h"

#include <sys/mman.h>
#include <sys/param.h>

#include "kernel/btf.h"

#define NO_SIDE ((struct probe_side){ .prog = -1, .link = -1 })

/* A task's count of context switches is added to a window's value, and stays below this. */
#define WINDOW_STEP (UINT64_C(1) << 40)
#define WINDOW_VALUES (1 << 23)

struct retval_slot {
	uint16_t shift, offset; /* as in struct probe_cpu */
};

/*
 * The return value follows the arguments in the context. If the verifier does not trust a
 * function's prototype, the trampoline saves all five argument registers. Only a trial shows which
 * it does.
 */
static bool saves_all_arguments(const struct probe *probe)
{
	static const struct bpf_insn insns[] = {
		{ .code = BPF_LDX | BPF_MEM | BPF_DW,
		  .src_reg = BPF_REG_1,
		  .off = MAX_ARGUMENTS * sizeof(uint64_t) },
		{ .code = BPF_ALU64 | BPF_MOV | BPF_K },
		{ .code = BPF_JMP | BPF_EXIT },
	};
	LIBBPF_OPTS(bpf_prog_load_opts, opts, .attach_prog_fd = probe->target->fd,
		    .attach_btf_id = probe->btf_type, .expected_attach_type = BPF_TRACE_FEXIT);
	auto_close int fd = bpf_prog_load(BPF_PROG_TYPE_TRACING, OWN_PREFIX "trial", "GPL", insns,
					  ARRAY_SIZE(insns), &opts);

	return fd >= 0;
}

/* The trampoline saves a whole register, whose upper bits need not be part of the value. */
static int locate_retval(const struct probe *probe, struct retval_slot *slot, struct error *err)
{
	auto_btf struct btf *btf = btf_by_id(probe->target->info.btf_id);
	const struct btf_type *prototype;

	if (!btf)
		return fail_bpf(err, -errno, "cannot read the BTF of %s", probe->target->name);
	prototype = btf__type_by_id(btf, btf__type_by_id(btf, probe->btf_type)->type);
	if (btf_is_void(btf_resolved(btf, prototype->type)))
		return hint(
			err,
			fail(err, -EINVAL, "%s returns nothing", btf_name_of(btf, probe->btf_type)),
			"leave out 'by retval'");
	/* The compiler widens a narrower value to 32 bits. */
	slot->shift = btf__resolve_size(btf, prototype->type) == sizeof(uint64_t) ? 0 : 32;
	if (probe->template->config.old_helpers)
		slot->offset = sizeof(uint64_t) *
			       (saves_all_arguments(probe) ? MAX_ARGUMENTS : btf_vlen(prototype));
	return 0;
}

static size_t mapped_size(const struct probe *probe)
{
	return probe->template->counters->n_cpus * probe_template_cpu_size(probe->template);
}

static struct probe_cpu *state_on(const struct probe *probe, int cpu)
{
	return (struct probe_cpu *)(probe->cpus + cpu * probe_template_cpu_size(probe->template));
}

int probe_open(struct probe *probe, const struct probe_template *template,
	       const struct prog *target, uint32_t btf_type, struct error *err)
{
	void *memory;
	struct retval_slot retval = {};
	int ret;

	*probe = (struct probe){ .template = template,
				 .target = target,
				 .btf_type = btf_type,
				 .maps = { .cpus = -1, .hist = -1, .tasks = -1 },
				 .enter = NO_SIDE,
				 .exit = NO_SIDE };
	ret = template->config.by_retval ? locate_retval(probe, &retval, err) : 0;
	ret = ret ?: probe_template_make_maps(template, &probe->maps, err);
	if (ret)
		return ret;
	memory = mmap(NULL, mapped_size(probe), PROT_READ | PROT_WRITE, MAP_SHARED,
		      probe->maps.cpus, 0);
	if (memory == MAP_FAILED)
		return fail_sys(err, -errno, "cannot map the probes' counts");
	probe->cpus = memory;
	for (int cpu = 0, online = 0; cpu < template->counters->n_cpus; cpu++) {
		state_on(probe, cpu)->first_histogram =
			online * template->config.n_classes * template->config.n_readings;
		online += cpus_contain(&template->counters->online, cpu);
		state_on(probe, cpu)->first_event = 2 * template->config.n_events * cpu;
		state_on(probe, cpu)->retval_shift = retval.shift;
		state_on(probe, cpu)->retval_offset = retval.offset;
	}
	return 0;
}

void probe_set_bias(const struct probe *probe, const uint64_t *bias)
{
	for (int cpu = 0; cpu < probe->template->counters->n_cpus; cpu++)
		for (size_t i = 0; i < PROBE_READINGS; i++)
			state_on(probe, cpu)->readings[i].bias = *bias++;
}

static void set_window(const struct probe *probe, uint64_t value)
{
	for (int cpu = 0; cpu < probe->template->counters->n_cpus; cpu++)
		if (cpus_contain(&probe->template->counters->online, cpu))
			__atomic_store_n(&state_on(probe, cpu)->window, value, __ATOMIC_SEQ_CST);
}

void probe_open_window(struct probe *probe)
{
	run_counter_open(&probe->exits, probe->exit.prog);
	set_window(probe, (probe->n_windows++ % WINDOW_VALUES + 1) * WINDOW_STEP);
}

void probe_close_window(struct probe *probe)
{
	set_window(probe, 0);
	run_counter_close(&probe->exits, probe->exit.prog);
}

static int load_side(const struct probe *probe, struct probe_side *side, struct error *err)
{
	struct bpf_prog_info info;

	side->prog = probe_template_load(probe->template, side == &probe->exit, &probe->maps,
					 probe->target, probe->btf_type, err);
	if (side->prog < 0)
		return side->prog;
	prog_read_info(side->prog, &info);
	side->id = info.id;
	return 0;
}

static int attach_side(const struct probe *probe, struct probe_side *side, struct error *err)
{
	side->link = bpf_raw_tracepoint_open(NULL, side->prog);
	if (side->link == -EBUSY)
		return fail(err, -EBUSY, "an extension has replaced that function of %s",
			    probe->target->name);
	if (side->link == -ENOTSUPP)
		return fail(
			err, -EOPNOTSUPP,
			"probes need BPF trampolines, which this kernel lacks; arm64 has them from Linux 6.0");
	if (side->link < 0)
		return fail_sys(err, side->link, "the kernel cannot attach probes to %s",
				probe->target->name);
	return 0;
}

/*
 * Two kernel bugs dictate this order. Loading a tracer while an fexit is attached can corrupt the
 * trampoline (CVE-2026-92485), and attaching a probe a second time can crash (CVE-2024-26591).
 */
int probe_attach(struct probe *probe, struct error *err)
{
	int ret = load_side(probe, &probe->enter, err);

	ret = ret ?: load_side(probe, &probe->exit, err);
	ret = ret ?: attach_side(probe, &probe->exit, err);
	ret = ret ?: attach_side(probe, &probe->enter, err);
	if (ret)
		probe_detach(probe);
	return ret;
}

void probe_detach(struct probe *probe)
{
	closep(&probe->enter.link);
	closep(&probe->exit.link);
	closep(&probe->enter.prog);
	closep(&probe->exit.prog);
}

static void add_bin(const struct probe_template *template, const struct probe_cpu *state, int cpu,
		    uint32_t class, struct tally *tally)
{
	const struct probe_sums *first = &state->sums[class * template->config.n_readings];
	struct bin *bin = tally_add_bin(tally, cpu);

	if (template->config.by_retval && class < PROBE_CLASSES - 1)
		bin->key = (struct run_key){ .kind = KEY_VALUE, .value = state->retvals[class] };
	bin->runs = first->runs;
	bin->paired = bin->runs - MIN(first->unpaired, bin->runs);
	for (uint32_t i = 0; i < template->config.n_readings; i++) {
		const struct probe_sums *sums =
			&state->sums[class * template->config.n_readings + i];

		bin->sums[template->metric_of[i]] = (struct sums){
			.runs = bin->paired - MIN(sums->off_runs, bin->paired),
			.total = sums->total,
			.squares = (unsigned __int128)sums->squares_high << 64 | sums->squares_low,
			.enabled = sums->running + sums->off_time,
			.running = sums->running,
			.max = sums->max,
		};
	}
}

static int add_buckets(const struct probe *probe, uint32_t class, struct bin *bin)
{
	const struct probe_template *template = probe->template;
	uint32_t key =
		state_on(probe, bin->cpu)->first_histogram + class * template->config.n_readings;
	int ret = 0;

	for (uint32_t i = 0; !ret && i < template->config.n_readings; i++, key++) {
		struct sums *sums = &bin->sums[template->metric_of[i]];

		sums->buckets = xcalloc(1, sizeof(struct probe_buckets));
		ret = bpf_map_lookup_elem(probe->maps.hist, &key, sums->buckets);
	}
	return ret;
}

static uint64_t runs_in(const struct probe *probe, int cpu, uint32_t class)
{
	return state_on(probe, cpu)->sums[class * probe->template->config.n_readings].runs;
}

static int read_class(const struct probe *probe, int cpu, uint32_t class, bool with_buckets,
		      struct tally *tally)
{
	add_bin(probe->template, state_on(probe, cpu), cpu, class, tally);
	return with_buckets ? add_buckets(probe, class, &tally->bins.at[tally->bins.len - 1]) : 0;
}

/* The probes never delete an entry, so the walk sees each one once. */
static int read_tasks(const struct probe *probe, bool with_buckets, struct tally *tally)
{
	struct probe_task_key key, *previous = NULL;
	struct probe_task task;
	int ret;

	for (; !(ret = bpf_map_get_next_key(probe->maps.tasks, previous, &key)); previous = &key) {
		struct bin *bin;

		ret = bpf_map_lookup_elem(probe->maps.tasks, &key, &task);
		ret = ret ?: read_class(probe, (int)key.cpu, task.class, with_buckets, tally);
		if (ret)
			return ret;
		bin = &tally->bins.at[tally->bins.len - 1];
		bin->key = (struct run_key){ .kind = key.in_interrupt ? KEY_INTERRUPT : KEY_VALUE,
					     .value = (int64_t)key.id };
		memcpy(bin->key.comm, key.comm, sizeof(key.comm));
		memcpy(bin->comm, task.comm, sizeof(task.comm));
	}
	return ret == -ENOENT ? 0 : ret;
}

int probe_read(const struct probe *probe, bool with_buckets, struct tally *tally, struct error *err)
{
	const struct probe_config *config = &probe->template->config;
	int ret = config->by_task ? read_tasks(probe, with_buckets, tally) : 0;

	for (uint32_t class = config->by_task ? config->n_classes - 1 : 0;
	     class < config->n_classes; class ++)
		for (int cpu = 0; !ret && cpu < probe->template->counters->n_cpus; cpu++)
			if (runs_in(probe, cpu, class))
				ret = read_class(probe, cpu, class, with_buckets, tally);
	return ret ? fail_sys(err, ret, "cannot read the probes' map") : 0;
}

uint64_t probe_runs(const struct probe *probe)
{
	uint64_t runs = 0;

	for (int cpu = 0; cpu < probe->template->counters->n_cpus; cpu++)
		for (uint32_t class = 0; class < probe->template->config.n_classes; class ++)
			runs += runs_in(probe, cpu, class);
	return runs;
}

void probe_close(struct probe *probe)
{
	if (!probe->template)
		return;
	probe_detach(probe);
	if (probe->cpus)
		munmap(probe->cpus, mapped_size(probe));
	closep(&probe->maps.cpus);
	closep(&probe->maps.hist);
	closep(&probe->maps.tasks);
}
