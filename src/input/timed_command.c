#include "input/timed_command.h"

#include <fcntl.h>

/*
 * Records are read on a timer. If each woke us, a program on system calls would send one for each
 * of our own calls, and keep us awake. The timer also runs when there is nothing to read, so that
 * its wake-ups disturb every run alike.
 */
#define READ_PERIOD (2 * MILLISECOND)

/* A process that the command left behind may write errors for ever. */
#define LAST_ERRORS_TIME (200 * MILLISECOND)

int timed_command_prepare(struct timed_command *command, struct watch *watch, char *const *argv,
			  const struct private_cgroup *cgroup, struct error *err)
{
	auto_close int null = open("/dev/null", O_RDWR | O_CLOEXEC);
	auto_close int theirs = -1;
	int ends[2], ret;

	command->watch = watch;
	if (null < 0)
		return fail_sys(err, -errno, "cannot open /dev/null for %s", argv[0]);
	if (pipe2(ends, O_CLOEXEC))
		return fail_sys(err, -errno, "cannot run %s", argv[0]);
	command->errors = ends[0];
	theirs = ends[1];
	if (fcntl(command->errors, F_SETFL, O_NONBLOCK))
		return fail_sys(err, -errno, "cannot run %s", argv[0]);
	watch->streams = (const int[]){ null, null, theirs };
	ret = watch_fork(watch, argv, false, err);
	watch->streams = NULL;
	return ret || cgroup->fd < 0 ? ret : private_cgroup_add(cgroup, watch->child, err);
}

static void discard(void *context, const struct stream_record *record)
{
}

static int read_map(struct timed_command *command, const struct object_file *file, const char *name,
		    struct error *err)
{
	struct event_stream *stream = *vec_add(&command->streams) = xcalloc(1, sizeof(*stream));
	cleanup(map_close) struct map map = MAP_INIT;
	int ret = map_adopt(&map, object_file_map_fd(file, name, err), err);

	stream->deliver = discard;
	ret = ret ?: event_stream_open(stream, &map, err);
	/* The kernel takes the perf events out of the map when this descriptor is closed. */
	*vec_add(&command->maps) = take_fd(&map.fd);
	return ret;
}

int timed_command_read_events(struct timed_command *command, const struct object_file *file,
			      struct error *err)
{
	struct bpf_map *map;
	int ret = 0;

	bpf_object__for_each_map(map, file->object)
		if (bpf_map__type(map) == BPF_MAP_TYPE_RINGBUF ||
		    bpf_map__type(map) == BPF_MAP_TYPE_PERF_EVENT_ARRAY)
			ret = ret ?: read_map(command, file, bpf_map__name(map), err);
	return ret;
}

/* Returns true if there may be more to read. */
static bool read_errors(struct timed_command *command)
{
	char *tail = command->error_tail;
	size_t half = sizeof(command->error_tail) / 2, length = strlen(tail);
	ssize_t size;

	if (length > half) {
		memmove(tail, tail + length - half, half + 1);
		length = half;
	}
	size = read(command->errors, tail + length, half - 1);
	if (size > 0)
		tail[length + size] = '\0';
	else if (!size)
		closep(&command->errors);
	return size > 0;
}

static int fail_command(struct timed_command *command, struct error *err)
{
	uint64_t deadline = now_ns() + LAST_ERRORS_TIME;
	int ret = fail(err, -ECHILD, "%s failed with status %d", command->watch->program,
		       command->watch->status);

	while (read_errors(command) && now_ns() < deadline)
		;
	error_keep_tail(err, command->error_tail);
	return ret;
}

int timed_command_run(struct timed_command *command, struct error *err)
{
	struct watch *watch = command->watch;
	uint64_t start = now_ns();
	int ret = watch_release(watch, err);

	while (!ret && watch_readable(watch, command->errors, now_ns() + READ_PERIOD)) {
		read_errors(command);
		vec_each(stream, &command->streams)
			ret = ret ?: event_stream_drain(*stream, err);
	}
	command->wall_ns = (double)(now_ns() - start);
	command->cpu_ns = (double)watch->cpu_ns;
	if (ret)
		return ret;
	if (!watch_resume(watch))
		return fail(err, -EINTR, "interrupted before there was a result");
	return watch->status ? fail_command(command, err) : 0;
}

void timed_command_close(struct timed_command *command)
{
	vec_each(stream, &command->streams) {
		event_stream_close(*stream);
		free(*stream);
	}
	vec_each(fd, &command->maps)
		closep(fd);
	vec_done(&command->streams);
	vec_done(&command->maps);
	closep(&command->errors);
}
