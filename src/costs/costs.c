#include "costs/costs.h"

#include <math.h>

#include "base/log.h"

uint64_t program_cost_total(const struct program_cost *program)
{
	uint64_t total = 0;

	vec_each(part, &program->parts)
		total += part->total;
	return total;
}

double program_cost_value(const struct program_cost *program)
{
	return program->runs ? (double)program_cost_total(program) / (double)program->runs : NAN;
}

double program_cost_change(const struct program_cost *program)
{
	double old = program->other && !program->other->is_partial ?
			     program_cost_value(program->other) :
			     NAN;

	return old > 0 && !program->is_partial ? 100 * (program_cost_value(program) - old) / old :
						 NAN;
}

void costs_compare(struct costs *costs)
{
	struct object_costs *old = &costs->objects[0], *new = &costs->objects[1];
	bool one_each = old->programs.len == 1 && new->programs.len == 1;
	char names[768] = "";

	vec_each(program, &new->programs) {
		vec_each(before, &old->programs) {
			if (one_each || streq(before->name, program->name)) {
				program->other = before;
				before->other = program;
			}
		}
		if (!program->other || !program->runs != !program->other->runs)
			TEXT_LIST(names, program->name);
	}
	vec_each(before, &old->programs)
		if (!before->other)
			TEXT_LIST(names, before->name);
	if (*names)
		log_warning(
			"these programs have a figure in only one object, and are not compared: %s",
			names);
}

const struct program_cost *costs_lost(const struct costs *costs)
{
	bool any_is_new = false;

	vec_each(program, &costs->objects[1].programs)
		any_is_new |= program->runs && !program->other && !program->is_tail_called;
	vec_each(old, &costs->objects[0].programs)
		if (old->runs && !old->is_tail_called &&
		    (old->other ? !old->other->runs : any_is_new))
			return old;
	return NULL;
}

const struct program_cost *costs_worst(const struct costs *costs)
{
	const struct program_cost *worst = NULL;

	vec_each(program, &costs->objects[1].programs)
		if (program_cost_change(program) > (worst ? program_cost_change(worst) : -INFINITY))
			worst = program;
	return worst;
}

static bool lacks_lines(const struct object_costs *object)
{
	vec_each(program, &object->programs)
		vec_each(part, &program->parts)
			if (!part->code->lines.len)
				return true;
	return false;
}

void costs_read_sources(struct costs *costs)
{
	for (size_t i = 0; i < costs->count; i++) {
		struct object_costs *object = &costs->objects[i];
		struct error why = {};

		if (lacks_lines(object))
			log_warning(
				"%s has no source lines, so its code is shown by instruction offset; compile it with clang -g",
				object->path);
		else if (inlines_read(&object->inlines, object->path, &why))
			log_warning("inlined code counts as its caller's: %s; %s", why.message,
				    why.hint);
	}
}

void costs_done(struct costs *costs)
{
	for (size_t i = 0; i < ARRAY_SIZE(costs->objects); i++) {
		struct object_costs *object = &costs->objects[i];

		vec_each(program, &object->programs) {
			vec_each(part, &program->parts)
				free(part->each);
			vec_done(&program->parts);
		}
		vec_done(&object->programs);
		inlines_done(&object->inlines);
	}
}
