#include "kernel/dispatcher.h"

#include <fcntl.h>
#include <linux/if_link.h>
#include <pthread.h>
#include <sched.h>

#include "kernel/prog.h"

#define LOOPBACK_INDEX 1

struct job {
	struct dispatcher_entry *entry;
	int prog_fd, result;
};

/* This runs in its own thread, so that the rest of the process keeps its network namespace. */
static void *attach_in_new_namespace(void *context)
{
	LIBBPF_OPTS(bpf_link_create_opts, opts, .flags = XDP_FLAGS_SKB_MODE);
	struct job *job = context;
	struct dispatcher_entry *entry = job->entry;

	if (unshare(CLONE_NEWNET) ||
	    (entry->namespace = open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC)) < 0 ||
	    (entry->link = bpf_link_create(job->prog_fd, LOOPBACK_INDEX, BPF_XDP, &opts)) < 0)
		job->result = -errno;
	return NULL;
}

int dispatcher_join(struct dispatcher_entry *entry, int prog_fd, struct error *err)
{
	struct job job = { .entry = entry, .prog_fd = prog_fd };
	pthread_t thread;
	int ret;

	if (entry->link >= 0)
		return 0;
	ret = -pthread_create(&thread, NULL, attach_in_new_namespace, &job);
	if (!ret)
		pthread_join(thread, NULL);
	ret = ret ?: job.result;
	if (!ret)
		return 0;
	dispatcher_leave(entry);
	return fail_sys(err, ret, "cannot attach it to a private device");
}

void dispatcher_leave(struct dispatcher_entry *entry)
{
	closep(&entry->link);
	closep(&entry->namespace);
}
