#include "record/recording.h"

#include <poll.h>
#include <sys/pidfd.h>

#include "base/clock.h"
#include "base/log.h"
#include "kernel/container.h"
#include "symbols/existing.h"

static void take_record(void *context, const struct perf_event_header *record)
{
	struct recording *recording = context;

	if (recording->path)
		perf_data_add(&recording->data, record);
	if (record->type != PERF_RECORD_SAMPLE)
		symbolizer_follow(&recording->symbolizer, record);
}

static void write_record(void *data, const struct perf_event_header *record)
{
	perf_data_add(data, record);
}

static void on_record(void *context, const struct perf_event_header *record,
		      const struct sample *sample)
{
	struct recording *recording = context;

	take_record(recording, record);
	if (sample && recording->listener.sample) {
		recording->listener.sample(recording->listener.context, recording, sample);
	} else if (sample && !recording->path) {
		const struct sample_head *head = sample->head;
		struct ranked_key key = {
			.event = sample->event,
			.from = symbolizer_locate(&recording->symbolizer, head->pid, head->ip,
						  head->time),
		};

		key.from.frame.line = key.from.frame.insn = NONE;
		ranking_count(&recording->functions, &key);
	}
}

static void on_feed(void *context, const struct feed *feed, const struct stream_record *record)
{
	struct recording *recording = context;
	const struct recording_listener *listener = &recording->listener;

	if (record->type == PERF_RECORD_LOST)
		*(feed->kind == FEED_BRANCHES ? &recording->branches.lost :
						&recording->lost_records) += record->lost;
	else if (feed->kind == FEED_BRANCHES)
		branches_add(&recording->branches, &recording->symbolizer, record->data,
			     record->size);
	else if (feed->kind == FEED_PRINTK)
		listener->printk(listener->context, (const void *)record->data);
	else
		listener->record(listener->context, feed->name, record);
}

void recording_init(struct recording *recording)
{
	*recording = (struct recording){
		.feeds = { .deliver = on_feed, .context = recording, .epoll = -1 },
		.session = PERF_SESSION_INIT,
		.watch = WATCH_INIT,
		.pid_fd = -1
	};
	pmus_read(&recording->pmus, PMU_DIRECTORY);
	cpus_watch_check(&recording->cpus);
}

int recording_add(struct recording *recording, const char *spec, struct error *err)
{
	struct bpf_file *file;

	if (!file_spec_path_length(spec)) {
		vec_add(&recording->events)->source.name = spec;
		return 0;
	}
	file = vec_add(&recording->files);
	file->library = -1;
	return file_spec_parse(&file->spec, spec, err);
}

int recording_filter(struct recording *recording, const char *expression, struct error *err)
{
	struct sampled_events *events = &recording->events;

	return filter_parse(&events->at[events->len - 1].filter, expression, err);
}

static int load(struct recording *recording, struct error *err)
{
	struct sampled_events *events = &recording->events;
	bool takes_programs = false;
	int ret = 0;

	if (!events->len &&
	    (!recording->files.len || recording->path || recording->sampling.branches))
		vec_add(events)->source.name =
			recording->pmus.n_core || recording->sampling.branches ? "cycles" :
										 "cpu-clock";
	recording->sampling.tracepoint_data = recording->path;
	for (size_t i = 0; !ret && i < events->len; i++) {
		ret = sampled_event_prepare(&events->at[i], &recording->sampling, &recording->pmus,
					    err);
		takes_programs |= !event_is_tracepoint(&events->at[i].source.event);
	}
	if (!ret && recording->path)
		ret = perf_data_open(&recording->data, recording->path, err);
	vec_each(file, &recording->files) {
		ret = ret ?: bpf_file_load(file, &recording->file_options, &recording->pmus, err);
		if (!ret && !takes_programs && bpf_file_perf_event_prog(file))
			return hint(
				err,
				fail_usage(
					err,
					"%s is a perf_event program, and no hardware or software event is given",
					bpf_file_perf_event_prog(file)),
				"add one, such as: -e cpu-clock -F 99");
	}
	return ret;
}

/*
 * Open the events before reading the existing programs and mappings, so that none is missed in
 * between.
 */
static int open_session(struct recording *recording, struct error *err)
{
	bool follows_command = recording->command && !recording->whole_machine && !recording->pid;
	struct perf_session *session = &recording->session;
	struct perf_session_opts opts = {
		.pmus = &recording->pmus,
		.pid = follows_command ? recording->watch.child : recording->pid,
		.on_exec = follows_command,
		.large_rings = true,
		.on_record = on_record,
		.context = recording,
	};
	int ret = perf_session_open(session, &opts, err);
	struct error hidden;

	vec_each(sampled, &recording->events)
		if (ret >= 0)
			ret = perf_session_add(session, &sampled->source,
					       sampled->prog.skeleton ? sampled->prog.fd : -1, err);
	ret = ret < 0 ? ret : perf_session_follow_programs(session, err);
	ret = ret ?: perf_session_follow_processes(session, err);
	ret = ret ?: feeds_wake_on(&recording->feeds, session->epoll, err);
	vec_each(sampled, &recording->events)
		if (!ret && sampled->source.attr.branch_sample_type)
			ret = feeds_add(&recording->feeds, FEED_BRANCHES, sampled->prog.branches_fd,
					NULL, err);
	if (ret)
		return ret;
	if (!opts.pid)
		warn_if_processes_hidden("the names of processes and their functions");
	if (symbolizer_open(&recording->symbolizer, true, &hidden))
		log_warning("the kernel's functions will have no names: %s", hidden.message);
	if (recording->path)
		existing_kernel_code(
			&recording->symbolizer.code,
			&(struct record_sink){ .take = write_record, .context = &recording->data });
	existing_processes(opts.pid,
			   &(struct record_sink){ .take = take_record, .context = recording });
	return 0;
}

/* Does the setup and its checks before the first host hook runs. */
static int prepare(struct recording *recording, struct error *err)
{
	struct watch *watch = &recording->watch;
	int ret;

	if (recording->pid && (recording->pid_fd = pidfd_open(recording->pid, 0)) < 0)
		return hint(err, fail(err, -ESRCH, "there is no process %d", recording->pid),
			    "--pid takes a process's id, as pgrep prints it");
	ret = load(recording, err) ?: watch_open(watch, err);
	vec_each(file, &recording->files)
		if (!ret && file->library >= 0)
			ret = hooks_start(&file->hooks, file->library, recording->stdout_is_ours,
					  watch, err);
	if (!ret && recording->command)
		ret = watch_fork(watch, recording->command, recording->stdout_is_ours, err);
	ret = ret ?: feeds_open(&recording->feeds, err);
	if (!ret && recording->pid)
		ret = feeds_wake_on(&recording->feeds, recording->pid_fd, err);
	vec_each(file, &recording->files)
		ret = ret ?: bpf_file_listen(file, &recording->feeds, err);
	return ret || !recording->events.len ? ret : open_session(recording, err);
}

static int start(struct recording *recording, struct error *err)
{
	const struct sampled_events *events = &recording->events;
	int ret = 0;

	vec_each(file, &recording->files)
		ret = ret ?: hooks_run(&file->hooks, HOOK_START, &recording->watch, err);
	vec_each(file, &recording->files)
		ret = ret ?: bpf_file_attach(file, events->at, events->len, &recording->pmus, err);
	if (ret || recording->watch.ended)
		return ret;
	perf_session_enable(&recording->session, true);
	ret = recording->command ? watch_release(&recording->watch, err) : 0;
	vec_each(file, &recording->files)
		file->pinning.keep = !ret;
	return ret;
}

static int drain(struct recording *recording, bool to_the_end, struct error *err)
{
	int ret;

	cpus_watch_check(&recording->cpus);
	perf_session_drain(&recording->session);
	ret = feeds_drain(&recording->feeds, to_the_end, err);
	if (!ret && recording->path)
		ret = perf_data_end_round(&recording->data, err);
	return ret ?: recording->listener.flush(recording->listener.context, err);
}

static bool wait_while_running(struct recording *recording)
{
	return watch_readable(&recording->watch, recording->feeds.epoll,
			      now_ns() + EVENT_STREAM_POLL) &&
	       poll(&(struct pollfd){ .fd = recording->pid_fd, .events = POLLIN }, 1, 0) == 0;
}

int recording_run(struct recording *recording, struct error *err)
{
	int ret = prepare(recording, err) ?: start(recording, err);

	while (!ret && wait_while_running(recording))
		ret = drain(recording, false, err);
	if (ret)
		return ret;
	perf_session_enable(&recording->session, false);
	for (size_t i = 0; i < recording->events.len; i++)
		recording->events.at[i].running_ns =
			perf_session_running_time(&recording->session, i);
	vec_each(file, &recording->files)
		bpf_file_detach(file);
	watch_end_child(&recording->watch);
	ret = drain(recording, true, err);
	ranking_sort(&recording->functions);
	ranking_sort(&recording->branches.pairs);
	if (!ret && recording->path)
		ret = perf_data_commit(&recording->data, &recording->session, err);
	return ret;
}

int recording_end(struct recording *recording, struct error *err)
{
	int ret = 0;

	vec_each(file, &recording->files)
		ret = ret ?: hooks_run(&file->hooks, HOOK_END, &recording->watch, err);
	return ret;
}

void recording_close(struct recording *recording)
{
	watch_close(&recording->watch);
	feeds_close(&recording->feeds);
	vec_each(file, &recording->files)
		bpf_file_close(file);
	vec_done(&recording->files);
	perf_session_close(&recording->session);
	vec_each(sampled, &recording->events)
		sampled_event_done(sampled);
	vec_done(&recording->events);
	symbolizer_close(&recording->symbolizer);
	new_file_close(&recording->data.file);
	ranking_done(&recording->functions);
	ranking_done(&recording->branches.pairs);
	pmus_done(&recording->pmus);
	cpus_watch_done(&recording->cpus);
	closep(&recording->pid_fd);
}
