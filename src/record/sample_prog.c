#include "record/sample_prog.h"

#include <bpf/bpf.h>

#include "kernel/btf.h"
#include "kernel/libbpf_log.h"
#include "kernel/object.h"
#include "skeleton/sample.skel.h"

static bool kernel_shows_samples(void)
{
	auto_btf struct btf *kernel = btf__load_vmlinux_btf();

	return kernel && btf__find_by_name_kind(kernel, "bpf_cast_to_kern_ctx", BTF_KIND_FUNC) > 0;
}

int sample_prog_load(struct sample_prog *prog, const struct filter *filter, bool send_branches,
		     struct error *err)
{
	struct sample_bpf *skeleton = prog->skeleton = sample_bpf__open();
	int ret;

	if (!skeleton)
		return fail_sys(err, -errno, "cannot open the sample filter");
	skeleton->rodata->n_conditions = filter->count;
	skeleton->rodata->needed_fields = filter->needs;
	skeleton->rodata->send_branches = send_branches;
	memcpy(skeleton->rodata->conditions, filter->conditions, sizeof(filter->conditions));
	libbpf_log_clear();
	ret = sample_bpf__load(skeleton);
	prog->fd = bpf_program__fd(skeleton->progs.bpfgauge_sample);
	prog->branches_fd = bpf_map__fd(skeleton->maps.bpfgauge_branch);
	if (!ret)
		return 0;
	if (filter->count && !kernel_shows_samples())
		return hint(
			err,
			fail(err, -EOPNOTSUPP,
			     "this kernel is too old for --filter, or has no BTF"),
			"a filter needs Linux 6.3; here, use -j and select the samples with jq");
	ret = fail_bpf(err, ret, "cannot load the sample filter");
	error_keep_tail(err, libbpf_log_warnings());
	return ret;
}

bool sample_prog_counts(const struct sample_prog *prog, struct filter_counts *sum)
{
	int n_cpus = libbpf_num_possible_cpus();
	auto_free struct filter_counts *each = xcalloc(n_cpus, sizeof(*each));

	*sum = (struct filter_counts){};
	if (bpf_map_lookup_elem(bpf_map__fd(prog->skeleton->maps.bpfgauge_counts), &(int){ 0 },
				each))
		return false;
	for (int cpu = 0; cpu < n_cpus; cpu++) {
		sum->kept += each[cpu].kept;
		sum->dropped += each[cpu].dropped;
		sum->unjudged += each[cpu].unjudged;
	}
	return true;
}

void sample_prog_close(struct sample_prog *prog)
{
	sample_bpf__destroy(take_ptr(prog->skeleton));
}
