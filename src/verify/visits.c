#include "verify/visits.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/param.h>

#define CHUNK ((size_t)1 << 20)
#define POLL_MICROSECONDS 500

/* The kernel goes back to change the end of its last line, so the reader stays this far behind. */
#define MARGIN 65536

static bool line_ends_with(const char *line, const char *ending)
{
	size_t length = strcspn(line, "\n"), size = strlen(ending);

	return length >= size && !memcmp(line + length - size, ending, size);
}

/*
 * A visit is "12: (b7) r0 = 0". One that finds a state which is known to be safe ends there, as
 * "12: safe" or "from 7 to 12: safe". The trace starts with a state, as "0: R1=ctx() R10=fp0".
 */
void visit_counter_add_line(struct visit_counter *counter, const char *line)
{
	size_t digits = strspn(line, "0123456789"), insn = log_line_insn(line);

	if (starts_with(line, "subprog#") || starts_with(line, "stack use/def"))
		counter->in_trace = false;
	else if (digits && starts_with(line + digits, ": R"))
		counter->in_trace = true;
	else if (digits && starts_with(line + digits, ": safe"))
		insn = strtoull(line, NULL, 10);
	else if (starts_with(line, "from ") && line_ends_with(line, ": safe"))
		insn = log_number_after(line, " to ");
	if (counter->in_trace && insn < counter->count)
		counter->each[insn]++;
}

struct reader {
	struct visit_counter counter;
	char *log;
	size_t next; /* the start of the first line that has not been read */
	atomic_bool finished;
};

static void read_lines(struct reader *reader, size_t end)
{
	for (const char *newline;
	     (newline = memchr(reader->log + reader->next, '\n', end - reader->next));
	     reader->next = newline + 1 - reader->log)
		visit_counter_add_line(&reader->counter, reader->log + reader->next);
}

/* The log has no NUL before its end, and what has not been written yet reads as zeroes. */
static void *follow(void *context)
{
	struct reader *reader = context;
	size_t end = CHUNK;

	for (bool last = false; end + MARGIN < LARGEST_LOG;) {
		if (__atomic_load_n(reader->log + end + MARGIN, __ATOMIC_ACQUIRE)) {
			read_lines(reader, end);
			if (end >= 2 * CHUNK && reader->next >= end - CHUNK)
				madvise(reader->log + end - 2 * CHUNK, CHUNK, MADV_DONTNEED);
			end += CHUNK;
		} else if (last) {
			break;
		} else if (!(last = atomic_load(&reader->finished))) {
			usleep(POLL_MICROSECONDS);
		}
	}
	return NULL;
}

int visits_count(uint64_t *each, struct verifier_run *run, int *cause,
		 const struct load_request *request, struct error *err)
{
	struct reader reader = { .counter = { .each = each, .count = request->attr.insn_cnt } };
	pthread_t thread;
	int ret, fd;

	reader.log = mmap(NULL, LARGEST_LOG, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	if (reader.log == MAP_FAILED)
		return fail_sys(err, -errno,
				"cannot reserve 1 GB of addresses for the verifier's log");
	ret = -pthread_create(&thread, NULL, follow, &reader);
	if (!ret) {
		fd = load_request_send_logged(request,
					      LOG_EVERY_VISIT | LOG_STATISTICS |
						      (log_rotates() ? LOG_KEEP_START : 0),
					      reader.log, LARGEST_LOG);
		atomic_store(&reader.finished, true);
		pthread_join(thread, NULL);
		verifier_stats_parse(&run->stats, reader.log + reader.next);
		read_lines(&reader, reader.next + strlen(reader.log + reader.next));
		run->fd = MAX(fd, -1);
		*cause = MIN(fd, 0);
	}
	munmap(reader.log, LARGEST_LOG);
	/* A log that overflows fails the load, and lacks the statistics. */
	if (!ret && *cause == -ENOSPC)
		*cause = verifier_run(run, request, LOG_STATISTICS);
	return ret ? fail_sys(err, ret, "cannot start a thread to read the verifier's log") : 0;
}
