// Hooks that need the host's headers and calling convention, beside programs that need BPF's.
#include <arpa/inet.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include <linux/bpf.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>
#include <bpf/bpf_tracing.h>

extern int perf_map_update_elem(void *, void *, void *, void *, unsigned long);
extern int perf_map_get_next_key(void *, void *, void *, void *);
extern int perf_map_pin(void *, void *, const char *);

struct task_struct {
	int tgid;
} __attribute__((preserve_access_index));

struct {
	__uint(type, BPF_MAP_TYPE_HASH);
	__uint(max_entries, 4);
	__type(key, int);
	__type(value, int);
} wait SEC(".maps");

static int step, execs;
static const char *started = "not started";
const char *label = "state";

static __noinline int twice(int number)
{
	return 2 * number;
}

SEC("raw_tp/sched_process_exec")
int BPF_PROG(on_exec, struct task_struct *task)
{
	asm volatile("r1 = 0" ::: "r1");
	if (bpf_core_field_exists(task->tgid) && BPF_CORE_READ(task, tgid) > 0)
		execs = twice(step);
	return 0;
}

void say(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vprintf(format, args);
	va_end(args);
}

SEC("perfhook:record_start")
void start(void *ctx)
{
	int key = 7;
	int added = perf_map_update_elem(ctx, &wait, &key, &key, BPF_NOEXIST);

	say("%d %d %d\n", added, perf_map_update_elem(ctx, &wait, &key, &key, BPF_NOEXIST),
	    perf_map_update_elem(ctx, &key, &key, &key, BPF_ANY));
	step = twice(5);
	started = "started";
}

SEC("perfhook:record_end")
void end(void *ctx)
{
	struct stat file;
	int key;

	stat("file", &file);
	say("%ld %o %lu\n", (long)file.st_size, file.st_mode, (unsigned long)file.st_nlink);
	say("%s %d %.1Lf\n", inet_ntoa((struct in_addr){ htonl(0x0a000001) }), div(step, 3).rem,
	    sqrtl(step * 10));
	perf_map_get_next_key(ctx, &wait, NULL, &key);
	say("%s %s %d %d %d\n", label, started, execs, key,
	    perf_map_pin(ctx, &wait, getenv("PIN")));
}

char LICENSE[] SEC("license") = "Dual BSD/GPL";
