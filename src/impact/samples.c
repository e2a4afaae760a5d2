#include "impact/samples.h"

#include <sys/param.h>

#include "base/clock.h"
#include "perf/event_names.h"

/* Half the usual rate, since a sample takes tens of microseconds in a VM. */
#define FREQUENCY 499

/* In the cache of hook functions, NULL means that the symbol has not been looked up yet. */
static const struct hook_function ordinary_function = { .reach = REACH_SELF };

static const struct hook_function *function_at(struct impact_samples *samples, uint32_t symbol)
{
	if (symbol == NO_SYMBOL)
		return &ordinary_function;
	if (!samples->functions[symbol])
		samples->functions[symbol] =
			hook_function_named(symbols_name(&samples->symbolizer.code.symbols, symbol)) ?:
				&ordinary_function;
	return samples->functions[symbol];
}

static struct sampled_time *time_in_hook(struct impact_samples *samples,
					 const struct hook_site *site)
{
	size_t index = keyset_add(&samples->sites, site);

	return index < samples->hooks.len ? &samples->hooks.at[index] : vec_add(&samples->hooks);
}

static struct sampled_time *time_in_program(struct impact_samples *samples, uint32_t image)
{
	if (image >= samples->programs.len)
		vec_add_many(&samples->programs, image + 1 - samples->programs.len);
	return &samples->programs.at[image];
}

/* The innermost program or hook in the call chain gets the sample. NULL if there is none. */
static struct sampled_time *sort_kernel_sample(struct impact_samples *samples,
					       const struct sample *sample)
{
	struct code_map *code = &samples->symbolizer.code;
	const struct hook_function *leaf = NULL;
	bool only_bpf = false;
	size_t depth = 0;

	for (size_t i = 0; i < sample->depth; i++) {
		const struct hook_function *function;
		struct frame frame;

		if (sample->chain[i] >= (uint64_t)PERF_CONTEXT_MAX)
			continue;
		frame = code_map_locate(code, sample->chain[i] - (depth > 0), sample->head->time);
		if (frame.image != NONE)
			return time_in_program(samples, frame.image);
		function = function_at(samples, frame.func);
		if (function->reach == REACH_NOT_BPF ||
		    symbols_is_interrupt(&code->symbols, frame.func))
			return NULL;
		only_bpf |= function->reach == REACH_ONLY_BPF;
		leaf = leaf ?: function;
		if (hook_function_takes(function, leaf, depth++))
			return time_in_hook(
				samples, &(struct hook_site){ .kind = function->kind,
							      .symbol = function->names_tracepoint ?
										frame.func :
										NO_SYMBOL,
							      .only_bpf = only_bpf });
	}
	return NULL;
}

/* A uprobe runs the probed instruction in a page that the kernel maps into the process. */
static struct sampled_time *sort_user_sample(struct impact_samples *samples,
					     const struct sample_head *head)
{
	const char *mapping = symbolizer_mapping_name(&samples->symbolizer, head->pid, head->ip);

	if (!mapping || !starts_with(mapping, "[uprobes"))
		return NULL;
	return time_in_hook(samples,
			    &(struct hook_site){ .kind = HOOK_UPROBE, .symbol = NO_SYMBOL });
}

static bool is_ours(const struct impact_samples *samples, uint32_t pid)
{
	size_t index = keyset_find(&samples->pids, &pid);

	return index != KEY_ABSENT && samples->is_ours.at[index];
}

static void set_ours(struct impact_samples *samples, uint32_t pid, bool ours)
{
	size_t index = ours ? keyset_add(&samples->pids, &pid) : keyset_find(&samples->pids, &pid);

	if (index == samples->is_ours.len)
		vec_add(&samples->is_ours);
	if (index != KEY_ABSENT)
		samples->is_ours.at[index] = ours;
}

static void add_time(struct sampled_time *time, const struct sample *sample, bool ours)
{
	time->machine += (double)sample->weight;
	time->ours += ours ? (double)sample->weight : 0;
}

static void on_record(void *context, const struct perf_event_header *record,
		      const struct sample *sample)
{
	const struct fork_record *fork = (const void *)record;
	struct impact_samples *samples = context;
	struct sampled_time *time;
	bool ours;

	if (!sample) {
		symbolizer_follow(&samples->symbolizer, record);
		/* Our own child is the command, which is on the list already. */
		if (record->type == PERF_RECORD_FORK && fork->parent_pid != (uint32_t)getpid())
			set_ours(samples, fork->pid, is_ours(samples, fork->parent_pid));
		return;
	}
	ours = !samples->follows_command || is_ours(samples, sample->head->pid);
	samples->samples += ours;
	if (sample->head->pid)
		add_time(&samples->busy, sample, ours);
	time = (int64_t)sample->head->ip < 0 ? sort_kernel_sample(samples, sample) :
					       sort_user_sample(samples, sample->head);
	if (time)
		add_time(time, sample, ours);
}

int impact_samples_open(struct impact_samples *samples, struct error *err)
{
	struct perf_session_opts opts = { .pmus = &samples->pmus,
					  .on_record = on_record,
					  .context = samples };
	struct perf_session *session = &samples->session;
	int ret = perf_session_open(session, &opts, err);
	uint64_t hz = MIN(FREQUENCY, sampling_usual_frequency());
	struct event clock;

	samples->sample_time = SECOND / hz;
	samples->pids.key_size = sizeof(uint32_t);
	samples->sites.key_size = sizeof(struct hook_site);
	ret = ret ?: event_lookup(&clock, "cpu-clock", "event", &samples->pmus, err);
	ret = ret ?: perf_session_add_stacks(session, &clock, "cpu-clock", hz, err);
	/* In this order, nothing can be loaded or mapped unseen. */
	ret = ret ?: perf_session_follow_programs(session, err);
	ret = ret ?: perf_session_follow_processes(session, err);
	ret = ret ?: symbolizer_open(&samples->symbolizer, true, err);
	if (ret)
		return explain_sampling_privilege(err, ret);
	symbolizer_read_processes(&samples->symbolizer);
	samples->functions = xcalloc(samples->symbolizer.code.symbols.all.len,
				     sizeof(const struct hook_function *));
	return 0;
}

void impact_samples_follow(struct impact_samples *samples, pid_t pid)
{
	samples->follows_command = true;
	set_ours(samples, pid, true);
}

const char *impact_site_tracepoint(const struct impact_samples *samples,
				   const struct hook_site *site)
{
	if (site->symbol == NO_SYMBOL)
		return NULL;
	return symbols_name(&samples->symbolizer.code.symbols, site->symbol) +
	       strcspn(samples->functions[site->symbol]->name, "*");
}

void impact_samples_close(struct impact_samples *samples)
{
	perf_session_close(&samples->session);
	symbolizer_close(&samples->symbolizer);
	free(take_ptr(samples->functions));
	keyset_done(&samples->pids);
	vec_done(&samples->is_ours);
	vec_done(&samples->programs);
	keyset_done(&samples->sites);
	vec_done(&samples->hooks);
}
