#include "hotspots/hotspots.h"

#include <sys/param.h>

#include "base/clock.h"
#include "base/text.h"
#include "kernel/tail_call.h"
#include "perf/event_names.h"
#include "profile/metric.h"

static bool is_wanted(const struct hotspots *hotspots, const struct image *image)
{
	return hotspots->everything ? !starts_with(image->name, OWN_PREFIX) :
				      ids_hold(&hotspots->wanted, image->prog_id);
}

static void on_sample(void *context, const struct sample *sample)
{
	struct hotspots *hotspots = context;
	struct frame frames[MAX_FRAMES];
	uint32_t call = NONE;
	size_t count;
	enum whereabouts where = code_map_resolve(&hotspots->code, sample, frames, &count);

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

static void on_change(void *context, const struct code_change *change)
{
	code_map_change(&((struct hotspots *)context)->code, change);
}

static int add_event(struct hotspots *hotspots, const char *name, struct error *err)
{
	struct event event;

	hotspots->event = name;
	return event_lookup(&event, streq(name, "time") ? "cpu-clock" : name, "metric", &hotspots->pmus, err) ?:
		       sampler_add(&hotspots->sampler, &event, name, 0, hotspots->hz, err);
}

int hotspots_start(struct hotspots *hotspots, struct progs *progs, const char *event, uint64_t hz,
		   struct error *err)
{
	int ret;

	pmus_read(&hotspots->pmus, PMU_DIRECTORY);
	hotspots->sampler = (struct sampler){ .pmus = &hotspots->pmus,
					      .on_sample = on_sample,
					      .on_change = on_change,
					      .context = hotspots,
					      .epoll = -1 };
	hotspots->calls.key_size = sizeof(struct call);
	hotspots->hz = hz ?: sampler_usual_frequency();
	hotspots->everything = !progs;
	cpus_watch_look(&hotspots->cpus);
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
	ret = add_event(hotspots, event ?: "cycles", err);
	if (ret && !event)
		ret = add_event(hotspots, "cpu-clock", err);
	/* In this order, no program can be loaded unseen between the two. */
	ret = ret ?: sampler_follow_programs(&hotspots->sampler, err);
	ret = ret ?: code_map_open(&hotspots->code, NULL, err);
	ret = ret ?: run_watch_start(&hotspots->runs, progs ? &hotspots->wanted : NULL, err);
	if (ret)
		return ret;
	sampler_enable(&hotspots->sampler, true);
	hotspots->began = now_ns();
	return 0;
}

/* Program arrays may have been given other programs since. */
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
		if (!ids_hold(&hotspots->wanted, prog->info.id))
			*vec_add(&hotspots->wanted) = prog->info.id;
	hotspots->next_chain_scan = now_ns() + SECOND / 4;
	return ret;
}

int hotspots_drain(struct hotspots *hotspots, struct error *err)
{
	int ret = hotspots->ended || now_ns() >= hotspots->next_chain_scan ?
			  follow_chains(hotspots, err) :
			  0;

	cpus_watch_look(&hotspots->cpus);
	sampler_drain(&hotspots->sampler);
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

	sampler_enable(&hotspots->sampler, false);
	hotspots->ended = now_ns();
	run_watch_stop(&hotspots->runs);
	ret = hotspots_drain(hotspots, err);
	vec_each(prog, &hotspots->runs.progs)
		if (prog->ran && !has_samples(hotspots, prog->id))
			*vec_add(&hotspots->unseen) = prog->id;
	return ret;
}

void hotspots_close(struct hotspots *hotspots)
{
	sampler_close(&hotspots->sampler);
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
	const struct image *image;

	if (frame->image == NONE)
		return (struct frame_source){ .func = symbols_name(&hotspots->code.symbols,
								   frame->func) };
	image = &hotspots->code.images.at[frame->image];
	return (struct frame_source){ .image = image,
				      .func = image->funcs.at[frame->func].name,
				      .line = frame->line == NONE ? NULL :
								    &image->lines.at[frame->line] };
}
