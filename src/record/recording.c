#include "record/recording.h"

#include <poll.h>
#include <sys/pidfd.h>

#include "base/clock.h"
#include "base/log.h"
#include "kernel/container.h"
#include "record/existing.h"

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

static void on_tap(void *context, const struct perf_event_header *record, struct sampled *source)
{
	struct recording *recording = context;
	struct parsed_sample sample;

	take_record(recording, record);
	if (!source)
		return;
	sample_parse(record, &source->attr, &sample);
	if (recording->listener.sample) {
		recording->listener.sample(recording->listener.context, recording, source, &sample);
	} else if (!recording->path) {
		struct ranked_key key = { .event = source - recording->tap.events.at,
					  .from = symbolizer_locate(
						  &recording->symbolizer, sample.head->pid,
						  sample.head->ip, sample.head->time) };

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
		.watch = WATCH_INIT,
		.pid_fd = -1
	};
	pmus_read(&recording->pmus, PMU_DIRECTORY);
	cpus_watch_look(&recording->cpus);
	tap_init(&recording->tap, &recording->pmus);
	recording->tap.deliver = on_tap;
	recording->tap.context = recording;
}

int recording_add(struct recording *recording, const char *spec, struct error *err)
{
	struct bpf_file *file;

	if (!file_spec_path_length(spec)) {
		vec_add(&recording->tap.events)->name = spec;
		return 0;
	}
	file = vec_add(&recording->files);
	file->library = -1;
	return file_spec_parse(&file->spec, spec, err);
}

int recording_filter(struct recording *recording, const char *expression, struct error *err)
{
	struct sampled_events *events = &recording->tap.events;

	return filter_parse(&events->at[events->len - 1].filter, expression, err);
}

static int load(struct recording *recording, struct error *err)
{
	struct sampled_events *events = &recording->tap.events;
	bool takes_programs = false;
	int ret = 0;

	if (!recording_samples(recording) &&
	    (!recording->files.len || recording->path || recording->sampling.branches))
		vec_add(events)->name = recording->pmus.n_core || recording->sampling.branches ?
						"cycles" :
						"cpu-clock";
	recording->sampling.tracepoint_data = recording->path;
	for (size_t i = N_WATCHING_EVENTS; !ret && i < events->len; i++) {
		ret = sampled_prepare(&events->at[i], &recording->sampling, &recording->pmus, err);
		takes_programs |= !sampled_is_tracepoint(&events->at[i]);
	}
	if (!ret && recording->path)
		ret = perf_data_open(&recording->data, recording->path, err);
	vec_each(file, &recording->files) {
		ret = ret ?: bpf_file_load(file, &recording->file_options, &recording->pmus, err);
		if (!ret && !takes_programs && bpf_file_sampler(file))
			return hint(
				err,
				fail_usage(
					err,
					"%s is a perf_event program, and no hardware or software event is given",
					bpf_file_sampler(file)),
				"add one, such as: -e cpu-clock -F 99");
	}
	return ret;
}

/* The events open before the code is read, so that nothing is loaded or mapped unseen. */
static int open_tap(struct recording *recording, struct error *err)
{
	bool follows_command = recording->command && !recording->whole_machine && !recording->pid;
	struct tap_target target = { .pid = follows_command ? recording->watch.child :
							      recording->pid,
				     .on_exec = follows_command };
	int ret = tap_open(&recording->tap, &target, err);
	struct error hidden;

	ret = ret ?: feeds_wake_on(&recording->feeds, recording->tap.epoll, err);
	vec_each(sampled, &recording->tap.events)
		if (!ret && sampled->attr.branch_sample_type)
			ret = feeds_add(&recording->feeds, FEED_BRANCHES, sampled->prog.branches_fd,
					NULL, err);
	if (ret)
		return ret;
	if (!target.pid)
		warn_if_processes_hidden("the names of processes and their functions");
	if (symbolizer_open(&recording->symbolizer, &hidden))
		log_warning("the kernel's functions will have no names: %s", hidden.message);
	if (recording->path)
		existing_kernel_code(
			&recording->symbolizer.code,
			&(struct record_sink){ .take = write_record, .context = &recording->data });
	existing_processes(target.pid,
			   &(struct record_sink){ .take = take_record, .context = recording });
	return 0;
}

/* All that can be refused comes before the first hook. */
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
	return ret || !recording_samples(recording) ? ret : open_tap(recording, err);
}

static int start(struct recording *recording, struct error *err)
{
	const struct sampled_events *events = &recording->tap.events;
	int ret = 0;

	vec_each(file, &recording->files)
		ret = ret ?: hooks_run(&file->hooks, HOOK_START, &recording->watch, err);
	vec_each(file, &recording->files)
		ret = ret   ?:
			      bpf_file_attach(file, events->at + N_WATCHING_EVENTS,
					      events->len - N_WATCHING_EVENTS, &recording->pmus,
					      err);
	if (ret || recording->watch.ended)
		return ret;
	tap_enable(&recording->tap, true);
	ret = recording->command ? watch_release(&recording->watch, err) : 0;
	vec_each(file, &recording->files)
		file->pinning.keep = !ret;
	return ret;
}

static int drain(struct recording *recording, bool to_the_end, struct error *err)
{
	int ret;

	cpus_watch_look(&recording->cpus);
	tap_drain(&recording->tap, to_the_end ? NEVER : now_ns());
	ret = feeds_drain(&recording->feeds, to_the_end, err);
	if (!ret && recording->path)
		ret = perf_data_end_round(&recording->data, err);
	return ret ?: recording->listener.flush(recording->listener.context, err);
}

static bool goes_on(struct recording *recording)
{
	return watch_readable(&recording->watch, recording->feeds.epoll,
			      now_ns() + EVENT_STREAM_POLL) &&
	       poll(&(struct pollfd){ .fd = recording->pid_fd, .events = POLLIN }, 1, 0) == 0;
}

int recording_run(struct recording *recording, struct error *err)
{
	int ret = prepare(recording, err) ?: start(recording, err);

	while (!ret && goes_on(recording))
		ret = drain(recording, false, err);
	if (ret)
		return ret;
	tap_enable(&recording->tap, false);
	vec_each(file, &recording->files)
		bpf_file_detach(file);
	watch_end_child(&recording->watch);
	ret = drain(recording, true, err);
	ranking_sort(&recording->functions);
	ranking_sort(&recording->branches.pairs);
	if (!ret && recording->path)
		ret = perf_data_commit(&recording->data, &recording->tap.events, &recording->pmus,
				       err);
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
	tap_close(&recording->tap);
	symbolizer_close(&recording->symbolizer);
	new_file_close(&recording->data.file);
	ranking_done(&recording->functions);
	ranking_done(&recording->branches.pairs);
	pmus_done(&recording->pmus);
	cpus_watch_done(&recording->cpus);
	closep(&recording->pid_fd);
}
