#include "count/results.h"

#include "base/search.h"

static void add_call(struct count_result *result, const struct call_site *site, uint64_t count)
{
	vec_each(call, &result->calls) {
		if (streq(call->helper, site->helper) && streq_or_null(call->map, site->map)) {
			call->count += count;
			return;
		}
	}
	*vec_add(&result->calls) =
		(struct helper_count){ .helper = site->helper, .map = site->map, .count = count };
}

static int most_frequent_first(const void *a, const void *b)
{
	const struct helper_count *x = a, *y = b;

	return COMPARE(y->count, x->count)	    ?:
		       strcmp(x->helper, y->helper) ?:
						      strcmp(x->map ?: "", y->map ?: "");
}

static struct program_cost *last_cost(const struct count_side *side)
{
	return &side->costs->programs.at[side->results.len - 1];
}

static struct count_result *last_result(const struct count_side *side)
{
	return &side->results.at[side->results.len - 1];
}

static struct count_result *add_result(struct count_side *side, const char *name)
{
	vec_add(&side->costs->programs)->name = name;
	return vec_add(&side->results);
}

void count_side_add_missing(struct count_side *side, const char *name, const char *reason)
{
	add_result(side, name)->unavailable = xasprintf("%s", reason);
}

static void refuse(struct count_side *side, const struct counted_program *program,
		   const char *reason)
{
	count_side_add_missing(side, program->code.name, reason);
	last_result(side)->refused = true;
}

static void add_part(struct count_side *side, const struct counted_program *program,
		     bool since_load)
{
	struct count_result *result = last_result(side);
	struct cost_part *part = vec_add(&last_cost(side)->parts);

	*part = (struct cost_part){ .code = &program->code,
				    .each = counted_insns(program, since_load) };
	for (size_t at = 0; at < program->code.insns.len; at++)
		part->total += part->each[at];
	vec_each(site, &program->calls)
		if (part->each[site->at])
			add_call(result, site, part->each[site->at]);
	vec_sort(&result->calls, most_frequent_first);
}

/* Says why what ENTRY tail-called cannot be added up, or returns NULL. The caller frees it. */
static char *why_chain_is_unknown(const struct count_side *side,
				  const struct counted_program *entry)
{
	vec_each(each, &side->object.programs) {
		const struct counted_program *other = *each;

		if (other == entry || other->type != entry->type)
			continue;
		if (other->refusal && other->in_prog_array)
			return xasprintf("it may tail-call %s, which cannot be counted: %s",
					 other->code.name, other->refusal);
		if (other->is_entry &&
		    (other->in_prog_array || other->refusal || counted_tail_calls(other)))
			return xasprintf(
				"its tail calls cannot be told apart from the runs of %s; count one of them at a time, with 'name NAME'",
				other->code.name);
	}
	return NULL;
}

void count_side_add_entry(struct count_side *side, const struct counted_program *entry)
{
	bool has_chain = counted_tail_calls(entry);
	auto_free char *unknown = has_chain ? why_chain_is_unknown(side, entry) : NULL;
	struct count_result *result;
	uint64_t runs = 0;

	if (entry->refusal || unknown) {
		refuse(side, entry, entry->refusal ?: unknown);
		return;
	}
	result = add_result(side, entry->code.name);
	/* A tail call starts a program, which may be the entry, and is not a new run. */
	vec_each(each, &side->object.programs) {
		if (*each != entry && !(has_chain && (*each)->type == entry->type &&
					!(*each)->is_entry && counted_runs(*each, false)))
			continue;
		add_part(side, *each, false);
		runs += counted_runs(*each, false) - counted_tail_calls(*each);
	}
	last_cost(side)->runs = runs;
	if (!runs)
		result->unavailable = xasprintf("it did not run");
}

void count_side_add_target(struct count_side *side, const struct counted_program *target)
{
	if (target->refusal) {
		refuse(side, target, target->refusal);
	} else if (!counted_runs(target, true)) {
		count_side_add_missing(
			side, target->code.name,
			target->in_prog_array ?
				"it is in a program array, and nothing tail-called it" :
				"its section names no hook, and nothing tail-called it");
	} else {
		add_result(side, target->code.name);
		add_part(side, target, true);
		last_cost(side)->runs = counted_runs(target, true);
	}
	last_cost(side)->is_tail_called = true;
}

void count_side_close(struct count_side *side)
{
	vec_each(result, &side->results) {
		vec_done(&result->calls);
		free(result->unavailable);
	}
	vec_done(&side->results);
	counted_object_close(&side->object);
}
