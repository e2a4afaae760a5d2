#include "hotspots/hotspots.h"

#include <sys/param.h>

#include "base/clock.h"
#include "base/text.h"
#include "kernel/tail_call.h"
#include "perf/event_names.h"

static bool is_wanted(const struct hotspots *hotspots, const struct image *image)
{
	return hotspots->everything ? !starts_with(image->name, OWN_PREFIX) :
				      ids_contain(&hotspots->wanted, image->prog_id);
}

static void add_sample(struct hotspots *hotspots, const struct sample *sample)
{
	struct frame frames[MAX_FRAMES];
	uint32_t call = NONE;
	size_t count;
	enum sample_origin where = code_map_resolve(&hotspots->code, sample, frames, &count);

	if (where != IN_PROGRAM ||
	    !is_wanted(hotspots, &hotspots->code.images.at[frames[0].image])) {
		++*(where == UNRESOLVED ? &hotspots->unresolved : &hotspots->elsewhere);
		return;
	}
	for (size_t i = 0; i < count; i++) {
		call = keyset_add(&hotspots->calls,
				  &(struct call){ .caller = call, .frame = frames[i] });
		if (call == hotspots->counts.len)
			vec_add(&hotspots->counts);
	}
	hotspots->counts.at[call].samples++;
	hotspots->counts.at[call].weight += sample->weight;
	hotspots->total.samples++;
	hotspots->total.weight += sample->weight;
}

static void on_record(void *context, const struct perf_event_header *record,
		      const struct sample *sample)
{
	struct hotspots *hotspots = context;
	struct code_change change;

	if (sample)
		add_sample(hotspots, sample);
	else if (code_change_parse(record, &change))
		code_map_change(&hotspots->code, &change);
}

static int add_event(struct hotspots *hotspots, const char *name, struct error *err)
{
	struct event event;
	int ret = event_lookup(&event, streq(name, "time") ? "cpu-clock" : name, "metric",
			       &hotspots->pmus, err);

	hotspots->event = name;
	return ret ?: perf_session_add_stacks(&hotspots->session, &event, name, hotspots->hz, err);
}

static int find_inlined(struct hotspots *hotspots, struct error *err)
{
	return inlined_lines_update(&hotspots->inlined, &hotspots->code,
				    hotspots->everything ? NULL : &hotspots->wanted, err);
}

int hotspots_start(struct hotspots *hotspots, struct progs *progs, const char *event, uint64_t hz,
		   struct error *err)
{
	int ret;

	pmus_read(&hotspots->pmus, PMU_DIRECTORY);
	hotspots->calls.key_size = sizeof(struct call);
	hotspots->hz = hz ?: sampling_usual_frequency();
	hotspots->everything = !progs;
	cpus_watch_check(&hotspots->cpus);
	if (progs) {
		ret = progs_add_chains(progs, err);
		if (ret)
			return ret;
		vec_each(prog, progs) {
			if (!prog->info.jited_prog_len || prog->info.ifindex)
				return fail_not_compiled(prog, err);
			*vec_add(&hotspots->wanted) = prog->info.id;
		}
	}
	ret = perf_session_open(&hotspots->session,
				&(struct perf_session_opts){ .pmus = &hotspots->pmus,
							     .on_record = on_record,
							     .context = hotspots },
				err);
	if (ret)
		return ret;
	ret = add_event(hotspots, event ?: "cycles", err);
	if (ret && !event)
		ret = add_event(hotspots, "cpu-clock", err);
	/* In this order, no program can be loaded unseen between the two. */
	ret = ret ?: perf_session_follow_programs(&hotspots->session, err);
	ret = ret ?: code_map_open(&hotspots->code, true, err);
	ret = ret ?: find_inlined(hotspots, err);
	ret = ret ?: run_watch_start(&hotspots->runs, progs ? &hotspots->wanted : NULL, err);
	if (ret)
		return ret;
	perf_session_enable(&hotspots->session, true);
	hotspots->began = now_ns();
	return 0;
}

/* Looks for new tail call targets, since the program arrays may have been updated. */
static int follow_chains(struct hotspots *hotspots, struct error *err)
{
	cleanup(progs_close) struct progs progs = {};
	int ret;

	vec_each(id, &hotspots->wanted) {
		ret = progs_add(&progs, &(struct selector){ .by = BY_ID, .id = *id }, err);
		if (ret && ret != -ENOENT)
			return ret;
	}
	ret = progs_add_chains(&progs, err);
	vec_each(prog, &progs)
		if (!ids_contain(&hotspots->wanted, prog->info.id))
			*vec_add(&hotspots->wanted) = prog->info.id;
	hotspots->next_chain_scan = now_ns() + SECOND / 4;
	return ret;
}

int hotspots_drain(struct hotspots *hotspots, struct error *err)
{
	int ret = hotspots->ended || now_ns() >= hotspots->next_chain_scan ?
			  follow_chains(hotspots, err) :
			  0;

	cpus_watch_check(&hotspots->cpus);
	perf_session_drain(&hotspots->session);
	return ret ?: run_watch_poll(&hotspots->runs, err);
}

uint64_t hotspots_next_drain(const struct hotspots *hotspots)
{
	return MIN(now_ns() + SECOND / 4, hotspots->runs.next_switch);
}

static bool has_samples(const struct hotspots *hotspots, uint32_t prog_id)
{
	for (size_t i = 0; i < hotspots->counts.len; i++) {
		const struct call *call = hotspots_call(hotspots, i);

		if (call->caller == NONE &&
		    hotspots->code.images.at[call->frame.image].prog_id == prog_id)
			return true;
	}
	return false;
}

int hotspots_stop(struct hotspots *hotspots, struct error *err)
{
	int ret;

	perf_session_enable(&hotspots->session, false);
	hotspots->ended = now_ns();
	run_watch_stop(&hotspots->runs);
	ret = hotspots_drain(hotspots, err) ?: find_inlined(hotspots, err);
	vec_each(prog, &hotspots->runs.progs)
		if (prog->ran && !has_samples(hotspots, prog->id))
			*vec_add(&hotspots->unseen) = prog->id;
	return ret;
}

void hotspots_close(struct hotspots *hotspots)
{
	perf_session_close(&hotspots->session);
	inlined_lines_close(&hotspots->inlined);
	code_map_close(&hotspots->code);
	pmus_done(&hotspots->pmus);
	cpus_watch_done(&hotspots->cpus);
	vec_done(&hotspots->wanted);
	vec_done(&hotspots->unseen);
	run_watch_close(&hotspots->runs);
	keyset_done(&hotspots->calls);
	vec_done(&hotspots->counts);
	*hotspots = (struct hotspots)HOTSPOTS_INIT;
}

struct frame_source hotspots_frame_source(const struct hotspots *hotspots,
					  const struct frame *frame)
{
	const struct inlined_call *inlined =
		inlined_lines_at(&hotspots->inlined, frame->image, frame->line);
	const struct image *image;

	if (frame->image == NONE)
		return (struct frame_source){ .func = symbols_name(&hotspots->code.symbols,
								   frame->func) };
	image = &hotspots->code.images.at[frame->image];
	return (struct frame_source){
		.image = image,
		.func = inlined ? inlined->name : image->funcs.at[frame->func].name,
		.inlined = inlined,
		.line = frame->line == NONE ? NULL : &image->lines.at[frame->line]
	};
}
