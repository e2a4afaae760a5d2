#include "costs/source_walk.h"

#include "code/insn.h"

bool source_walk_next(struct source_walk *walk)
{
	const struct linked_code *code = walk->code;
	const struct linked_func *func;

	if (walk->next >= code->insns.len)
		return false;
	walk->at = walk->next;
	walk->next += insn_slots(&code->insns.at[walk->at]);
	walk->func = linked_func_at(code, walk->at);
	func = &code->funcs.at[walk->func];
	if (walk->at == func->first)
		walk->func_inlines = inlines_of_func(walk->inlines, func->name);
	walk->inlined = inlined_at(walk->func_inlines, walk->at - func->first);
	walk->line = linked_line_at(code, walk->at);
	return true;
}

const char *source_walk_func(const struct source_walk *walk)
{
	return walk->inlined ? walk->inlined->name : walk->code->funcs.at[walk->func].name;
}
