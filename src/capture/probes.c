#include "capture/probes.h"

#include <sys/param.h>

#include "base/log.h"
#include "kernel/btf.h"
#include "kernel/libbpf_log.h"
#include "profile/probe_guard.h"
#include "profile/targets.h"
#include "skeleton/capture.skel.h"

/* An extension takes the context of the function that it replaces. */
static uint32_t type_of_extension(const struct target *target)
{
	auto_btf struct btf *btf = btf_by_id(target->prog.info.btf_id);
	const struct btf_type *prototype, *argument;
	const char *context;

	if (!btf || !target->func.name)
		return BPF_PROG_TYPE_EXT;
	prototype = btf__type_by_id(btf, btf__type_by_id(btf, target->func.btf_type)->type);
	argument = btf_vlen(prototype) == 1 ? btf_resolved(btf, btf_params(prototype)->type) : NULL;
	if (!argument || !btf_is_ptr(argument))
		return BPF_PROG_TYPE_EXT;
	context = btf__name_by_offset(btf, btf_resolved(btf, argument->type)->name_off);
	return streq(context, "xdp_md")	   ? BPF_PROG_TYPE_XDP :
	       streq(context, "__sk_buff") ? BPF_PROG_TYPE_SCHED_CLS :
					     BPF_PROG_TYPE_EXT;
}

int capture_probes_open(struct capture_probes *probes, const struct selector *selector,
			struct error *err)
{
	cleanup(prog_close) struct prog prog = PROG_INIT;
	int ret = prog_open(&prog, selector, err) ?: target_new(&probes->target, &prog, NULL, err);
	uint32_t type = prog.info.type;

	if (ret)
		return ret;
	probes->prog_type = type == BPF_PROG_TYPE_EXT ? type_of_extension(probes->target) : type;
	if (probes->prog_type == BPF_PROG_TYPE_XDP ||
	    probes->prog_type == BPF_PROG_TYPE_SCHED_CLS ||
	    probes->prog_type == BPF_PROG_TYPE_SCHED_ACT)
		return 0;
	return hint(err,
		    fail(err, -EINVAL,
			 "%s is a %s program, and only XDP and tc programs can be captured",
			 prog.name, prog_type_str(type) ?: "newer kind of"),
		    "'net show' lists the programs on network devices");
}

static int suggest_alternative(const struct capture_probes *probes, int code, struct error *err)
{
	if (probes->prog_type != BPF_PROG_TYPE_XDP)
		return hint(
			err, code,
			"tcpdump -w on the device sees incoming packets before tc does, and outgoing ones that tc passed; 'prog bench' reads its file");
	return hint(
		err, code,
		"run tcpdump -w on the sender, the other end of a veth or a mirror port, since on the device itself it sees only what XDP passed; 'prog bench' reads its file");
}

static int claim(struct capture_probes *probes, struct error *err)
{
	struct targets one = { .at = &probes->target, .len = 1 };
	auto_vec struct tracers tracers = {};
	int ret = targets_find_tracers(&one, &tracers, err) ?: targets_find_tail_calls(&one, err);

	if (ret)
		return ret;
	probes->lock = probe_guard_claim(probes->target, err);
	if (probes->lock == -EBUSY)
		return hint(err, -EBUSY, "wait until it has gone; 'link show' lists the tracers");
	if (probes->lock < 0)
		return suggest_alternative(probes, probes->lock, err);
	if (probes->target->blind_spots & BLIND_TAIL_CALLED)
		log_warning(
			"%s is in a program array, and probes do not see a tail call to it; capture the first program of the chain",
			probes->target->prog.name);
	return 0;
}

static int explain_refusal(const struct capture_probes *probes, int code, struct error *err)
{
	if (code == -EPERM && !have_privilege())
		return fail_bpf(err, code, "cannot load the probes");
	if (code == -EMFILE || code == -ENOMEM)
		return fail_sys(err, code, "cannot load the probes");
	if (code == -EPERM)
		error_describe(
			err, false, 0,
			"capturing needs fentry and fexit programs, which this kernel refuses, by a security policy or lockdown");
	else if (access("/sys/kernel/btf/vmlinux", F_OK))
		error_describe(err, false, 0,
			       "capturing needs the kernel's BTF (CONFIG_DEBUG_INFO_BTF)");
	else
		error_describe(
			err, false, code,
			"the kernel refuses the probes on %s, whose argument must be declared as struct xdp_md * or struct __sk_buff * (--debug shows more)",
			probes->target->prog.name);
	return suggest_alternative(probes, code, err);
}

/* Both probes are loaded before either is attached, as profile/probe.c explains. */
int capture_probes_load(struct capture_probes *probes, const struct capture_config *config,
			struct error *err)
{
	const struct target *target = probes->target;
	struct capture_bpf *skeleton;
	int ret = claim(probes, err);

	if (ret)
		return ret;
	probes->skeleton = skeleton = must(capture_bpf__open());
	skeleton->rodata->config = *config;
	libbpf_log_clear();
	ret = bpf_program__set_attach_target(skeleton->progs.bpfgauge_packet, target->prog.fd,
					     target->func.name);
	ret = ret   ?:
		      bpf_program__set_attach_target(skeleton->progs.bpfgauge_result,
						     target->prog.fd, target->func.name);
	ret = ret ?: capture_bpf__load(skeleton);
	return ret ? explain_refusal(probes, ret, err) : 0;
}

int capture_probes_map(const struct capture_probes *probes)
{
	return bpf_map__fd(probes->skeleton->maps.bpfgauge_packets);
}

int capture_probes_start(struct capture_probes *probes, struct error *err)
{
	int ret = capture_bpf__attach(probes->skeleton);

	if (ret == -EBUSY)
		return hint(
			err,
			fail(err, ret, "an extension has replaced %s", probes->target->prog.name),
			"capture the extension; 'prog show' lists it with the type ext");
	if (ret)
		return suggest_alternative(probes,
					   fail_sys(err, ret,
						    "the kernel cannot attach probes to %s",
						    probes->target->prog.name),
					   err);
	probes->skeleton->bss->capturing = true;
	return 0;
}

int capture_probes_stop(struct capture_probes *probes, struct capture_counts *counts,
			uint64_t *missed, struct error *err)
{
	struct capture_bpf *skeleton = probes->skeleton;
	size_t size = roundup(bpf_map__value_size(skeleton->maps.bpfgauge_state), sizeof(uint64_t));
	int n_cpus = MAX(libbpf_num_possible_cpus(), 1);
	auto_free char *states = xcalloc(n_cpus, size);
	struct bpf_prog_info entry;
	int ret;

	/* The runs that have begun end while the entry probe is being detached. */
	skeleton->bss->capturing = false;
	bpf_link__destroy(take_ptr(skeleton->links.bpfgauge_packet));
	bpf_link__destroy(take_ptr(skeleton->links.bpfgauge_result));
	ret = bpf_map_lookup_elem(bpf_map__fd(skeleton->maps.bpfgauge_state), &(uint32_t){ 0 },
				  states);
	ret = ret ?: prog_read_info(bpf_program__fd(skeleton->progs.bpfgauge_packet), &entry);
	if (ret)
		return fail_sys(err, ret, "cannot read the probes' counts");
	*missed = entry.recursion_misses;
	*counts = (struct capture_counts){};
	for (int cpu = 0; cpu < n_cpus; cpu++) {
		const struct capture_counts *each = (const void *)(states + cpu * size);

		counts->entered += each->entered;
		counts->finished += each->finished;
		counts->unsent += each->unsent;
	}
	return 0;
}

void capture_probes_close(struct capture_probes *probes)
{
	capture_bpf__destroy(take_ptr(probes->skeleton));
	closep(&probes->lock);
	if (probes->target)
		target_free(take_ptr(probes->target));
}
