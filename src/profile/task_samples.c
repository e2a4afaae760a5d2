#include "profile/task_samples.h"

#define MOST_TASKS 4096

struct sample_count *task_samples_of(struct task_samples *samples, enum group_by by,
				     const struct symbolizer *symbolizer,
				     const struct sample *sample)
{
	const char *comm = symbolizer_thread_name(symbolizer, sample->head->tid);
	struct run_key key = { .kind = KEY_VALUE };
	size_t index;

	if (code_map_in_interrupt(&symbolizer->code, sample))
		key.kind = KEY_INTERRUPT;
	else if (by == GROUP_PID)
		key.value = sample->head->pid;
	else if (by == GROUP_CGROUP)
		key.value = (int64_t)sample->extras[EXTRA_CGROUP];
	else if (comm || !sample->head->tid)
		TEXT_APPEND(key.comm, "%s", comm ?: "swapper");
	else
		return NULL;
	samples->keys.key_size = sizeof(key);
	index = samples->keys.count < MOST_TASKS ? keyset_add(&samples->keys, &key) :
						   keyset_find(&samples->keys, &key);
	if (index == KEY_ABSENT)
		return NULL;
	if (index == samples->tasks.len)
		snprintf(vec_add(&samples->tasks)->comm, sizeof(key.comm), "%s", comm ?: "");
	return samples->tasks.at[index].metrics;
}

void task_samples_done(struct task_samples *samples)
{
	keyset_done(&samples->keys);
	vec_done(&samples->tasks);
}
