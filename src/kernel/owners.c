#include "kernel/owners.h"

#include <fcntl.h>
#include <sched.h>

#include "base/file.h"
#include "base/search.h"
#include "base/text.h"
#include "base/thread.h"
#include "kernel/descriptors.h"
#include "kernel/link.h"
#include "kernel/prog.h"

/* A unit of work for one thread: up to 64 descriptors of one process. */
struct batch {
	pid_t pid;
	int fds[64];
	size_t count;
};

static bool take_batch(struct owner_search *search, struct batch *batch)
{
	pthread_mutex_lock(&search->lock);
	while (!search->fds.len && search->pids.len) {
		search->pid = search->pids.at[--search->pids.len];
		if (search->pid != getpid())
			process_list(&search->fds, search->pid, "fd");
	}
	*batch = (struct batch){ .pid = search->pid };
	while (search->fds.len && batch->count < ARRAY_SIZE(batch->fds))
		batch->fds[batch->count++] = search->fds.at[--search->fds.len];
	pthread_mutex_unlock(&search->lock);
	return batch->count;
}

static int open_directory(pid_t pid, const char *name)
{
	auto_free char *path = xasprintf("/proc/%d/%s", pid, name);

	return open(path, O_PATH | O_CLOEXEC);
}

/*
 * True if FD can hold an object of KIND. The fdinfo of other files is not read, because reading it
 * for a large epoll descriptor would stall the process that owns it.
 */
static bool may_hold(int directory, int fd, const struct object_kind *kind)
{
	char word[16];

	return descriptor_word(directory, fd, word) &&
	       (streq(word, kind->word) || (kind == &prog_kind && streq(word, link_kind.word)));
}

static void search_batch(struct owner_search *search, const struct batch *batch)
{
	auto_free char *field = xasprintf("%s_id", search->kind->word), *name = NULL;
	auto_close int links = open_directory(batch->pid, "fd"), infos = -1;

	for (size_t i = 0; links >= 0 && i < batch->count; i++) {
		struct owner owner = { .pid = batch->pid };
		auto_close int file = -1;
		struct details details;

		if (!may_hold(links, batch->fds[i], search->kind))
			continue;
		if (infos < 0 && (infos = open_directory(batch->pid, "fdinfo")) < 0)
			return;
		file = descriptor_details(infos, batch->fds[i]);
		details_read(file, &details);
		if (!details_number(&details, field, &owner.id))
			continue;
		name = name ?: file_line("/proc/%d/comm", batch->pid);
		TEXT_APPEND(owner.name, "%s", name ?: "");
		pthread_mutex_lock(&search->lock);
		*vec_add(&search->found) = owner;
		pthread_mutex_unlock(&search->lock);
	}
}

static void search_remaining(struct owner_search *search)
{
	struct batch batch;

	while (take_batch(search, &batch))
		search_batch(search, &batch);
}

/*
 * The helper thread. It has its own descriptor table, so that it does not affect which descriptor
 * numbers the caller gets.
 */
static void *search_thread(void *search)
{
	unshare(CLONE_FILES);
	search_remaining(search);
	return NULL;
}

void owner_search_start(struct owner_search *search, const struct object_kind *kind)
{
	*search = (struct owner_search){ .kind = kind, .lock = PTHREAD_MUTEX_INITIALIZER };
	processes_list(&search->pids);
	search->has_thread = thread_start_on_other_cpu(&search->thread, search_thread, search);
}

static int by_id_and_pid(const void *a, const void *b)
{
	return by_first_u64(a, b) ?:
				    ((const struct owner *)a)->pid - ((const struct owner *)b)->pid;
}

static void finish(struct owner_search *search)
{
	if (search->done)
		return;
	search_remaining(search);
	if (search->has_thread)
		pthread_join(search->thread, NULL);
	vec_sort_unique(&search->found, by_id_and_pid);
	search->done = true;
}

struct owners owners_of(struct owner_search *search, uint32_t id)
{
	size_t first, end;

	finish(search);
	first = vec_count_up_to(&search->found, id - 1);
	end = vec_count_up_to(&search->found, id);
	return (struct owners){ .at = end > first ? search->found.at + first : NULL,
				.len = end - first };
}

void owner_search_end(struct owner_search *search)
{
	pthread_mutex_lock(&search->lock);
	vec_done(&search->pids);
	vec_done(&search->fds);
	pthread_mutex_unlock(&search->lock);
	finish(search);
	vec_done(&search->found);
}
