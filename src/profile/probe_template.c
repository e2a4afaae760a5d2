#include "profile/probe_template.h"

#include <sys/param.h>

#include "base/cleanup.h"
#include "base/memory.h"
#include "base/text.h"
#include "kernel/libbpf_log.h"
#include "kernel/symbol_table.h"
#include "skeleton/probe.skel.h"

#define LOG_SIZE (64 << 10)

/* No two CPUs write to the same cache line. */
#define CPU_ALIGNMENT 128

/* An entry of the tasks map, with the kernel's own fields. */
#define HASH_ENTRY_SIZE 128

size_t probe_template_cpu_size(const struct probe_template *template)
{
	size_t sums = sizeof(struct probe_sums) * template->config.n_classes *
		      template->config.n_readings;

	return roundup(sizeof(struct probe_cpu) + sums, CPU_ALIGNMENT);
}

static uint32_t hist_entries(const struct probe_template *template)
{
	return template->config.hist ? template->config.n_classes * template->config.n_readings *
					       cpus_count(&template->counters->online) :
				       1;
}

static uint32_t hist_size(const struct probe_template *template)
{
	return template->config.hist ? sizeof(struct probe_buckets) : sizeof(uint64_t);
}

static uint32_t task_entries(const struct probe_template *template)
{
	return template->config.by_task ?
		       template->config.n_classes * cpus_count(&template->counters->online) :
		       1;
}

static uint32_t classes_for(const struct profile_opts *opts)
{
	if (groups_by_task(opts->by))
		return opts->hist ? PROBE_TASK_CLASSES_WITH_HIST : PROBE_TASK_CLASSES;
	return opts->by == GROUP_RETVAL ? PROBE_CLASSES : 1;
}

/* arm64 keeps the preempt count in the task. From Linux 6.2 to 6.14, x86 keeps it in pcpu_hot. */
static int find_preempt_count(struct probe_config *config, struct error *err)
{
#ifdef __x86_64__
	const char *const names[] = { "__per_cpu_offset", "__preempt_count", "pcpu_hot" };
	uint64_t addresses[ARRAY_SIZE(names)];

	kernel_variables_find(names, addresses, ARRAY_SIZE(names));
	config->per_cpu_offsets = addresses[0];
	config->preempt_count = addresses[1] ?: addresses[2] + sizeof(void *);
	if (!addresses[0] || (!addresses[1] && !addresses[2]))
		return hint(
			err,
			fail(err, -ENOENT,
			     "probes cannot tell an interrupt from a task without the addresses of the kernel's variables"),
			"they need CAP_SYSLOG, kernel.kptr_restrict below 2, and CONFIG_KALLSYMS_ALL");
#endif
	return 0;
}

static void configure(struct probe_template *template, const struct profile_opts *opts,
		      struct event_plan *events)
{
	const struct metrics *metrics = opts->metrics;
	bool with_time = metrics->time < metrics->n_asked;
	uint32_t count = 0, hardware = 0, never_zero = 0;

	template->counters = &events->counters;
	for (size_t i = 0; i < template->counters->list.len; i++) {
		if (template->counters->list.at[i].refusal) {
			with_time = true;
			continue;
		}
		hardware |= (uint32_t)event_needs_counter(template->counters->list.at[i].event)
			    << count;
		never_zero |= (uint32_t)event_never_zero(template->counters->list.at[i].event)
			      << count;
		template->counter_of[count] = i;
		template->metric_of[count++] = events->metric_of[i];
	}
	template->metric_of[count] = metrics->time;
	template->n_metrics = metrics->len;
	template->config = (struct probe_config){
		.lone = count == 1 && !with_time && !opts->hist && opts->by <= GROUP_CPU,
		.by_task = groups_by_task(opts->by) ? PROBE_BY_COMM + opts->by - GROUP_COMM :
						      PROBE_NO_TASKS,
		.n_classes = classes_for(opts),
		.n_events = count,
		.n_readings = count + with_time,
		.hardware = hardware,
		.never_zero = never_zero,
		.by_retval = opts->by == GROUP_RETVAL,
		.hist = opts->hist,
	};
}

static int load_skeleton(struct probe_template *template, const struct prog *empty,
			 const char *function)
{
	struct probe_bpf *skeleton = must(probe_bpf__open());
	uint32_t slots = 2 * template->config.n_events * template->counters->n_cpus;

	probe_bpf__destroy(template->skeleton);
	template->skeleton = skeleton;
	skeleton->rodata->config = template->config;
	bpf_map__set_max_entries(skeleton->maps.bpfgauge_events, MAX(slots, 1));
	bpf_map__set_max_entries(skeleton->maps.bpfgauge_cpus, 1);
	bpf_map__set_value_size(skeleton->maps.bpfgauge_cpus, probe_template_cpu_size(template));
	bpf_map__set_max_entries(skeleton->maps.bpfgauge_hist, 1);
	bpf_map__set_value_size(skeleton->maps.bpfgauge_hist, hist_size(template));
	libbpf_log_clear();
	return bpf_program__set_attach_target(skeleton->progs.bpfgauge_enter, empty->fd, function) ?:
		       bpf_program__set_attach_target(skeleton->progs.bpfgauge_exit, empty->fd, function) ?:
		       probe_bpf__load(skeleton);
}

/* The verifier says EINVAL for a helper that it lacks or forbids, so each variant is tried. */
static int load_supported_variant(struct probe_template *template, const struct prog *empty,
				  const char *function)
{
	struct probe_config usual = template->config;
	int ret = load_skeleton(template, empty, function);

	if (ret == -EINVAL && template->config.n_events) {
		/* Some kernels do not let fentry programs call bpf_perf_event_read_value(). */
		template->config.lone &= template->config.never_zero;
		template->config.reader = template->config.lone ? READ_PLAIN : READ_WITNESSED;
		ret = load_skeleton(template, empty, function);
	}
	if (ret == -EINVAL) {
		template->config = usual;
		template->config.lone = false;
		template->config.old_helpers = true;
		ret = load_skeleton(template, empty, function);
	}
	return ret;
}

static int explain_refusal(int code, struct error *err)
{
	int ret;

	if (code == -EPERM && have_privilege())
		ret = fail(
			err, code,
			"this kernel refuses fentry and fexit programs, by a security policy or lockdown");
	else if (access("/sys/kernel/btf/vmlinux", F_OK))
		ret = fail(err, code, "probes need the kernel's BTF (CONFIG_DEBUG_INFO_BTF)");
	else
		ret = fail_sys(err, code,
			       "this kernel does not load our probes (--debug shows why)");
	error_hint(err, "'method stats' gives the run count and time without probes");
	return explain_privilege(err, ret);
}

static int install_counters(const struct probe_template *template, struct error *err)
{
	int events = bpf_map__fd(template->skeleton->maps.bpfgauge_events);
	uint32_t n_events = template->config.n_events, slot = 0;
	int ret = counters_open(template->counters, template->config.reader == READ_WITNESSED, err);

	for (int cpu = 0; !ret && cpu < template->counters->n_cpus; cpu++) {
		for (uint32_t i = 0; i < 2 * n_events; i++, slot++) {
			int fd = counters_fd(template->counters, cpu,
					     template->counter_of[i % n_events], i >= n_events);

			if (fd >= 0 && (ret = bpf_map_update_elem(events, &slot, &fd, BPF_ANY)))
				return fail_sys(err, ret, "cannot hand a perf event to the probes");
		}
	}
	return ret;
}

int probe_template_open(struct probe_template *template, const struct method *method,
			const struct prog *empty, const char *function, struct error *err)
{
	const struct profile_opts *opts = method->opts;
	int no_addresses = 0;
	size_t each;
	int ret;

	configure(template, opts, method->events);
	if (template->config.by_task)
		no_addresses = find_preempt_count(&template->config, err);
	each = (size_t)task_entries(template) * HASH_ENTRY_SIZE +
	       (size_t)hist_entries(template) * hist_size(template) +
	       probe_template_cpu_size(template) * template->counters->n_cpus;
	/* The calibration has maps too, and we keep two copies of each histogram. */
	ret = memory_check((opts->hist ? 3 : 1) * each * (method->most_targets + 1),
			   opts->hist ? "the histograms" : "the probes", err);
	if (ret)
		return hint(err, ret, "ask for fewer programs or metrics%s",
			    opts->hist ? ", or leave out 'hist' or 'by retval'" : "");
	ret = load_supported_variant(template, empty, function);
	if (ret)
		return explain_refusal(ret, err);
	return no_addresses ?: install_counters(template, err);
}

void probe_template_close(struct probe_template *template)
{
	probe_bpf__destroy(take_ptr(template->skeleton));
}

int probe_template_make_maps(const struct probe_template *template, struct probe_maps *maps,
			     struct error *err)
{
	LIBBPF_OPTS(bpf_map_create_opts, mappable, .map_flags = BPF_F_MMAPABLE);

	maps->cpus = bpf_map_create(BPF_MAP_TYPE_ARRAY, OWN_PREFIX "cpus", sizeof(uint32_t),
				    probe_template_cpu_size(template), template->counters->n_cpus,
				    &mappable);
	maps->hist = bpf_map_create(BPF_MAP_TYPE_ARRAY, OWN_PREFIX "hist", sizeof(uint32_t),
				    hist_size(template), hist_entries(template), NULL);
	maps->tasks =
		bpf_map_create(BPF_MAP_TYPE_HASH, OWN_PREFIX "tasks", sizeof(struct probe_task_key),
			       sizeof(struct probe_task), task_entries(template), NULL);
	if (maps->cpus < 0 || maps->hist < 0 || maps->tasks < 0)
		return fail_bpf(err, MIN(MIN(maps->cpus, maps->hist), maps->tasks),
				"cannot create the probes' maps");
	return 0;
}

/* Relocated code names a map by its descriptor, in a 64-bit load. */
static void swap_maps(const struct probe_template *template, const struct probe_maps *maps,
		      struct bpf_insn *insns, size_t count)
{
	for (struct bpf_insn *insn = insns; insn < insns + count; insn++) {
		if (insn->code != (BPF_LD | BPF_IMM | BPF_DW) || insn->src_reg != BPF_PSEUDO_MAP_FD)
			continue;
		if (insn->imm == bpf_map__fd(template->skeleton->maps.bpfgauge_cpus))
			insn->imm = maps->cpus;
		else if (insn->imm == bpf_map__fd(template->skeleton->maps.bpfgauge_hist))
			insn->imm = maps->hist;
		else if (insn->imm == bpf_map__fd(template->skeleton->maps.bpfgauge_tasks))
			insn->imm = maps->tasks;
	}
}

int probe_template_load(const struct probe_template *template, bool exit,
			const struct probe_maps *maps, const struct prog *target, uint32_t btf_type,
			struct error *err)
{
	const struct bpf_program *original = exit ? template->skeleton->progs.bpfgauge_exit :
						    template->skeleton->progs.bpfgauge_enter;
	size_t count = bpf_program__insn_cnt(original);
	auto_free struct bpf_insn *insns =
		xmemdup(bpf_program__insns(original), count * sizeof(*insns));
	auto_free char *log = xcalloc(1, LOG_SIZE);
	LIBBPF_OPTS(bpf_prog_load_opts, opts, .attach_prog_fd = target->fd,
		    .attach_btf_id = btf_type,
		    .expected_attach_type = bpf_program__expected_attach_type(original),
		    .log_buf = log, .log_size = LOG_SIZE);
	int fd;

	swap_maps(template, maps, insns, count);
	fd = bpf_prog_load(BPF_PROG_TYPE_TRACING, bpf_program__name(original), "Dual BSD/GPL",
			   insns, count, &opts);
	if (fd >= 0)
		return fd;
	/* The same code has loaded before, so the log's first line is about the target. */
	if (*log)
		return fail(err, fd, "the kernel refuses probes on %s: %.*s", target->name,
			    (int)strcspn(log, "\n"), log);
	return fail_sys(err, fd, "cannot load a probe for %s", target->name);
}
