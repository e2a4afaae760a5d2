#include "profile/callback_sampler.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "perf/event_names.h"

/* This runs all day, so it takes a fifth of the usual number of samples. */
#define FREQUENCY 199

static uint64_t *time_of(const struct callback_sampler *callbacks, uint32_t prog_id)
{
	for (size_t i = 0; callbacks->works && i < callbacks->progs.len; i++)
		if (callbacks->progs.at[i] == prog_id)
			return &callbacks->ns.at[i];
	return NULL;
}

/* A callback's call chain does not pass through the program's main function. */
static void on_sample(void *context, const struct sample *sample)
{
	struct callback_sampler *callbacks = context;
	struct frame frames[MAX_FRAMES];
	uint64_t *ns;
	size_t count;

	if (code_map_resolve(&callbacks->code, sample, frames, &count) != IN_PROGRAM ||
	    !frames[0].func)
		return;
	ns = time_of(callbacks, callbacks->code.images.at[frames[0].image].prog_id);
	if (ns)
		*ns += sample->weight;
}

int callback_sampler_set(struct callback_sampler *callbacks, const struct ids *progs,
			 struct error *err)
{
	size_t size = progs->len * sizeof(*progs->at);
	struct event clock;
	int ret;

	if (progs->len == callbacks->progs.len &&
	    (!size || !memcmp(progs->at, callbacks->progs.at, size)))
		return 0;
	callback_sampler_close(callbacks);
	if (!size)
		return 0;
	memcpy(vec_add_many(&callbacks->progs, progs->len), progs->at, size);
	vec_add_many(&callbacks->ns, progs->len);
	callbacks->sampler.pmus = &callbacks->pmus;
	callbacks->sampler.on_sample = on_sample;
	callbacks->sampler.context = callbacks;
	ret = event_lookup(&clock, "cpu-clock:k", "event", &callbacks->pmus, err);
	ret = ret ?: code_map_open(&callbacks->code, progs, err);
	ret = ret   ?:
		      sampler_add(&callbacks->sampler, &clock, "cpu-clock", 0,
				  MIN(FREQUENCY, sampler_usual_frequency()), err);
	callbacks->works = !ret;
	return explain_sampling_privilege(err, ret);
}

void callback_sampler_enable(struct callback_sampler *callbacks, bool on)
{
	sampler_enable(&callbacks->sampler, on);
}

void callback_sampler_drain(struct callback_sampler *callbacks)
{
	if (callbacks->works)
		sampler_drain(&callbacks->sampler);
}

double callback_sampler_take(struct callback_sampler *callbacks, uint32_t prog_id)
{
	uint64_t *ns = time_of(callbacks, prog_id);
	double taken = ns ? (double)*ns : NAN;

	if (ns)
		*ns = 0;
	return taken;
}

void callback_sampler_close(struct callback_sampler *callbacks)
{
	sampler_close(&callbacks->sampler);
	code_map_close(&callbacks->code);
	vec_done(&callbacks->progs);
	vec_done(&callbacks->ns);
	*callbacks = (struct callback_sampler)CALLBACK_SAMPLER_INIT;
}
