#include "capture/capture.h"

#include <sys/param.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/watch.h"
#include "capture/packet_queue.h"
#include "capture/pcapng.h"
#include "capture/probes.h"
#include "kernel/event_stream.h"
#include "maps/snapshot_folder.h"

/* Packets hold addresses and secrets. */
#define OWNER_ONLY 0600

#define BUFFER_FOR_A_CPU (2 << 20)
#define READ_PERIOD (50 * MILLISECOND)

struct session {
	const struct capture_opts *opts;
	struct capture *result;
	struct capture_probes probes;
	struct event_stream stream;
	struct packet_queue queue;
	struct new_file file;
	uint64_t size_limit; /* of the file, or 0 */
	struct pcapng pcapng;
	struct watch watch;
};

static void session_close(struct session *session)
{
	watch_close(&session->watch);
	event_stream_close(&session->stream);
	capture_probes_close(&session->probes);
	packet_queue_done(&session->queue);
	new_file_close(&session->file);
}

static void on_record(void *queue, const struct stream_record *record)
{
	if (record->type == PERF_RECORD_SAMPLE)
		packet_queue_add(queue, record->cpu, record->data, record->size);
}

static int open_file(struct session *session, struct error *err)
{
	const char *path = streq(session->opts->path, "-") ? "/dev/stdout" : session->opts->path;
	struct new_file *file = &session->file;
	struct statvfs disk;
	int ret = new_file_open(file, path, OWNER_ONLY, err);

	if (!ret && file->direct && isatty(fileno(file->stream)))
		return hint(err, fail_usage(err, "a capture is binary, and %s is a terminal", path),
			    "name a file, or add: | tcpdump -r -");
	if (!ret && !file->direct && fchmod(fileno(file->stream), OWNER_ONLY))
		return fail_sys(err, -errno, "cannot make %s private", path);
	if (!ret && !file->direct && !fstatvfs(fileno(file->stream), &disk))
		session->size_limit = disk.f_bavail * disk.f_frsize / 2;
	return ret;
}

static int load_probes(struct session *session, struct error *err)
{
	const struct capture_opts *opts = session->opts;
	uint32_t type = session->probes.prog_type;
	struct capture_config config = { .slower = opts->slower,
					 .limit = opts->count ?: UINT64_MAX,
					 .by_retval = opts->retval != NULL,
					 .is_xdp = type == BPF_PROG_TYPE_XDP };

	if (opts->retval && !retval_parse(type, opts->retval, &config.retval))
		return hint(err,
			    fail_usage(err, "'%s' is no return value of %s", opts->retval,
				       session->probes.target->prog.name),
			    "write a number, or a name such as %s",
			    config.is_xdp ? "XDP_DROP" : "TC_ACT_SHOT");
	return capture_probes_load(&session->probes, &config, err);
}

static int open_buffers(struct session *session, struct error *err)
{
	struct map map = { .fd = capture_probes_map(&session->probes),
			   .info.type = BPF_MAP_TYPE_PERF_EVENT_ARRAY,
			   .name = "the probes" };

	session->stream = (struct event_stream){ .deliver = on_record,
						 .context = &session->queue,
						 .buffer_size = BUFFER_FOR_A_CPU };
	/* The queue holds a copy of what the buffers hold. */
	return memory_check(UINT64_C(2) * BUFFER_FOR_A_CPU * sysconf(_SC_NPROCESSORS_ONLN), "the packet buffers", err) ?:
		       event_stream_open(&session->stream, &map, err);
}

static bool is_full(const struct session *session)
{
	return session->result->disk_limited ||
	       (session->opts->count && session->result->packets == session->opts->count);
}

static int write_pending(struct session *session, struct error *err)
{
	struct packet_queue *queue = &session->queue;
	struct capture *result = session->result;
	int ret = event_stream_drain(&session->stream, err);

	packet_queue_sort(queue);
	vec_each(packet, &queue->packets) {
		if (is_full(session))
			break;
		pcapng_add(&session->pcapng, &packet->record, queue->bytes.at + packet->offset);
		retval_counts_add(&result->retvals, packet->record.retval);
		result->truncated += packet->record.captured < packet->record.length;
		result->packets++;
		result->disk_limited =
			session->size_limit && session->pcapng.size >= session->size_limit;
	}
	packet_queue_clear(queue);
	if (!ret && (fflush(session->file.stream) || ferror(session->file.stream)))
		return fail_sys(err, -errno, "cannot write %s", session->opts->path);
	return ret;
}

static int record(struct session *session, struct error *err)
{
	const struct capture_opts *opts = session->opts;
	struct capture *result = session->result;
	struct capture_counts counts;
	uint64_t start, end, missed;
	int ret = capture_probes_start(&session->probes, err);

	start = now_ns();
	end = opts->duration ? start + opts->duration : NEVER;
	if (!ret && opts->command)
		ret = watch_release(&session->watch, err);
	while (!ret && !is_full(session) && now_ns() < end &&
	       watch_readable(&session->watch, event_stream_fd(&session->stream),
			      MIN(end, now_ns() + READ_PERIOD)))
		ret = write_pending(session, err);
	result->seconds = (double)(now_ns() - start) / SECOND;
	ret = ret ?: capture_probes_stop(&session->probes, &counts, &missed, err);
	ret = ret ?: write_pending(session, err);
	if (ret)
		return ret;
	result->seen = counts.entered + missed;
	result->lost = counts.unsent + session->queue.incomplete + result->seen -
		       MIN(counts.finished, result->seen);
	result->status = session->watch.status;
	return 0;
}

int capture_run(struct capture *capture, const struct capture_opts *opts, struct error *err)
{
	cleanup(session_close) struct session session = {
		.opts = opts, .result = capture, .probes = CAPTURE_PROBES_INIT, .watch = WATCH_INIT
	};
	const struct prog *prog;
	int ret;

	raise_file_limit();
	ret = capture_probes_open(&session.probes, &opts->prog, err);
	ret = ret				 ?:
		      open_file(&session, err)	 ?:
		      load_probes(&session, err) ?:
						   open_buffers(&session, err);
	if (ret)
		return ret;
	prog = &session.probes.target->prog;
	*capture =
		(struct capture){ .prog_id = prog->info.id, .prog_type = session.probes.prog_type };
	TEXT_APPEND(capture->prog_name, "%s", prog->name);
	session.pcapng = (struct pcapng){ .file = session.file.stream,
					  .prog_name = prog->name,
					  .prog_type = capture->prog_type,
					  .clock_offset = clock_ns(CLOCK_REALTIME) - now_ns() };
	ret = opts->folder ? folder_snapshots_save(opts->folder, prog, err) : 0;
	ret = ret ?: watch_open(&session.watch, err);
	if (!ret && opts->command)
		ret = watch_fork(&session.watch, opts->command, opts->command_to_stderr, err);
	if (ret)
		return ret;
	pcapng_start(&session.pcapng);
	ret = record(&session, err);
	if (ret)
		return ret;
	pcapng_finish(&session.pcapng);
	capture->mixed_links = session.pcapng.n_interfaces > 1;
	return new_file_commit(&session.file, err);
}

void capture_done(struct capture *capture)
{
	vec_done(&capture->retvals);
}
