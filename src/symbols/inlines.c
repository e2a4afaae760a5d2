#include "symbols/inlines.h"

#include "base/library.h"

#ifdef HAVE_LIBDW

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>

#include "base/input.h"

#define SLOT 8
#define MOST_SLOTS (1 << 20) /* the kernel loads no longer program */
#define DEEPEST 256

/*
 * The object is not linked, so every section's addresses start at 0. Each function is therefore
 * read on its own, by distances from its start, and later found by its name.
 */
struct walk {
	struct inlines *inlines;
	struct func_inlines *func;
	Dwarf_Addr start;
};

static const struct inlined_call *add_call(const struct walk *walk, Dwarf_Die *die,
					   const struct inlined_call *caller)
{
	struct inlined_call *call = *vec_add(&walk->inlines->calls) = xcalloc(1, sizeof(*call));
	Dwarf_Addr base, low, high;

	call->name = xasprintf("%s", DYNAMIC(dwarf_diename)(die) ?: "?");
	call->caller = caller;
	for (ptrdiff_t next = 0; (next = DYNAMIC(dwarf_ranges)(die, next, &base, &low, &high)) > 0;)
		for (; low < high && (low - walk->start) / SLOT < walk->func->innermost.len;
		     low += SLOT)
			walk->func->innermost.at[(low - walk->start) / SLOT] = call;
	return call;
}

/* A call is visited before the calls inside it, which then overwrite its slots. */
static void add_calls_in(const struct walk *walk, Dwarf_Die *scope,
			 const struct inlined_call *caller, unsigned int depth)
{
	Dwarf_Die die;

	if (depth == DEEPEST || DYNAMIC(dwarf_child)(scope, &die))
		return;
	do {
		int tag = DYNAMIC(dwarf_tag)(&die);

		if (tag == DW_TAG_inlined_subroutine)
			add_calls_in(walk, &die, add_call(walk, &die, caller), depth + 1);
		else if (tag == DW_TAG_lexical_block)
			add_calls_in(walk, &die, caller, depth + 1);
	} while (!DYNAMIC(dwarf_siblingof)(&die, &die));
}

static int add_func(Dwarf_Die *die, void *inlines)
{
	struct walk walk = { .inlines = inlines };
	const char *name = DYNAMIC(dwarf_diename)(die);
	Dwarf_Addr end;

	if (!name || DYNAMIC(dwarf_lowpc)(die, &walk.start) || DYNAMIC(dwarf_highpc)(die, &end) ||
	    (end - walk.start) / SLOT > MOST_SLOTS)
		return DWARF_CB_OK;
	walk.func = vec_add(&walk.inlines->funcs);
	walk.func->name = xasprintf("%s", name);
	vec_add_many(&walk.func->innermost, (end - walk.start) / SLOT);
	add_calls_in(&walk, die, NULL, 0);
	return DWARF_CB_OK;
}

int inlines_read(struct inlines *inlines, const char *path, struct error *err)
{
	auto_close int fd = open(input_path(path), O_RDONLY | O_CLOEXEC);
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;
	Dwarf *dwarf;

	if (fd < 0)
		return fail_sys(err, -errno, "cannot read %s", path);
	if (!library_open(HAVE_LIBDW))
		return fail_no_library(err, "libdw", "finding inlined functions");
	dwarf = DYNAMIC(dwarf_begin)(fd, DWARF_C_READ);
	while (dwarf && !DYNAMIC(dwarf_get_units)(dwarf, unit, &unit, NULL, NULL, &die, NULL))
		DYNAMIC(dwarf_getfuncs)(&die, add_func, inlines, 0);
	DYNAMIC(dwarf_end)(dwarf);
	if (inlines->funcs.len)
		return 0;
	return hint(err, fail(err, -ENODATA, "%s has no DWARF to find inlined functions in", path),
		    "use the object as 'clang -g' wrote it, before it was stripped or linked");
}

#else

int inlines_read(struct inlines *inlines, const char *path, struct error *err)
{
	return fail_no_library(err, "libdw", "finding inlined functions");
}

#endif

const struct func_inlines *inlines_of_func(const struct inlines *inlines, const char *name)
{
	vec_each(func, &inlines->funcs)
		if (streq(func->name, name))
			return func;
	return NULL;
}

size_t inlined_add_to_tree(struct call_tree *tree, size_t parent, const struct inlined_call *call)
{
	return call ? call_tree_child(tree, inlined_add_to_tree(tree, parent, call->caller),
				      &(struct call_label){ .name = call->name }) :
		      parent;
}

void inlines_done(struct inlines *inlines)
{
	vec_each(call, &inlines->calls) {
		free((*call)->name);
		free(*call);
	}
	vec_each(func, &inlines->funcs) {
		free(func->name);
		vec_done(&func->innermost);
	}
	vec_done(&inlines->calls);
	vec_done(&inlines->funcs);
}
