#include "profile/missed_runs.h"

#include <math.h>
#include <sys/param.h>

#include "base/search.h"
#include "kernel/link.h"
#include "kernel/versions.h"

struct kprobe_misses {
	struct {
		uint64_t prog_id, count;
	} *at;
	size_t len, cap;
};

static int read_kprobe_misses(struct kprobe_misses *misses, struct error *err)
{
	for (uint32_t id = 0;;) {
		auto_close int fd = object_next(&link_kind, &id, err);
		struct link link;
		int ret;

		if (fd < 0) {
			vec_sort(misses, by_first_u64);
			return fd == -ENOENT ? 0 : fd;
		}
		ret = link_read(fd, &link);
		if (ret)
			return fail_bpf(err, ret, "cannot read link %u", id);
		if (link_missed_runs(&link))
			*vec_add(misses) =
				(typeof(*misses->at)){ .prog_id = link.info.prog_id,
						       .count = link_missed_runs(&link) };
	}
}

/* An older kernel skips runs of these types without counting them, and reports 0. */
static bool kernel_counts_misses(uint32_t prog_type, long version)
{
	if (prog_type == BPF_PROG_TYPE_KPROBE || prog_type == BPF_PROG_TYPE_TRACEPOINT)
		return version >= LINUX(6, 7, 0);
	return prog_type != BPF_PROG_TYPE_PERF_EVENT;
}

/* For a program that we do not hold, the last reading of its statistics has the count. */
static uint64_t recursion_misses(struct target *target)
{
	if (target->prog.fd >= 0)
		(void)prog_read_info(target->prog.fd, &target->prog.info);
	else
		(void)target_read_stats(target);
	return MAX(target->stats.last_read.skipped, target->prog.info.recursion_misses);
}

int missed_runs_update(struct targets *targets, struct error *err)
{
	auto_vec struct kprobe_misses kprobes = {};
	long version = kernel_version();
	bool has_kprobes = false;
	int ret;

	vec_each(target, targets)
		has_kprobes |= (*target)->prog.info.type == BPF_PROG_TYPE_KPROBE;
	ret = has_kprobes ? read_kprobe_misses(&kprobes, err) : 0;
	vec_each(each, targets) {
		struct target *target = *each;
		uint32_t type = target->prog.info.type;
		uint64_t total = is_tracing_type(type) ? recursion_misses(target) : 0;

		vec_each_with(link, &kprobes, target->prog.info.id)
			total += link->count;
		/* The total falls when a link is detached. */
		target->kernel_missed =
			kernel_counts_misses(type, version) ?
				fmax((double)total - (double)target->missed_before, 0) :
				NAN;
		target->missed_before = total;
	}
	return ret;
}
