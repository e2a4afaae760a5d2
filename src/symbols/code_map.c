#include "symbols/code_map.h"

#include "base/clock.h"
#include "base/search.h"
#include "base/text.h"

#define SYMBOL_PREFIX "bpf_prog_0123456789abcdef_"

/* No function is larger, which bounds the search for one that holds an address. */
#define LARGEST_FUNCTION (16 << 20)

/*
 * A function's address range, and the times in ns between which it was loaded. The kernel reuses an
 * address as soon as its program is unloaded.
 */
struct span {
	uint64_t address, from, until;
	uint32_t size, image, func;
};

static void add_span(struct code_map *map, uint32_t image, uint32_t func, uint64_t from)
{
	const struct image_func *code = &map->images.at[image].funcs.at[func];

	*vec_add(&map->spans) = (struct span){ .address = code->address,
					       .from = from,
					       .until = NEVER,
					       .size = code->size,
					       .image = image,
					       .func = func };
	map->sorted = false;
}

static int add_image(struct code_map *map, uint32_t image, const struct prog *prog,
		     struct error *err)
{
	int ret;

	if (image == map->images.len)
		vec_add(&map->images);
	ret = image_read(&map->images.at[image], prog, err);
	for (uint32_t func = 0; func < map->images.at[image].funcs.len; func++)
		add_span(map, image, func, 0);
	return ret;
}

/* It reuses the slot of a program that was removed. */
int code_map_add(struct code_map *map, const struct prog *prog, struct error *err)
{
	uint32_t image = 0;

	while (image < map->images.len && map->images.at[image].prog_id)
		image++;
	return add_image(map, image, prog, err);
}

void code_map_remove(struct code_map *map, uint32_t prog_id)
{
	size_t kept = 0;

	vec_each(span, &map->spans)
		if (map->images.at[span->image].prog_id != prog_id)
			map->spans.at[kept++] = *span;
	map->spans.len = kept;
	vec_each(image, &map->images) {
		if (image->prog_id == prog_id) {
			image_done(image);
			*image = (struct image){};
		}
	}
}

int code_map_open(struct code_map *map, bool with_programs, struct error *err)
{
	int ret = symbols_read(&map->symbols, err);

	for (uint32_t id = 0; !ret && with_programs;) {
		cleanup(prog_close) struct prog prog = PROG_INIT;

		ret = prog_adopt(&prog, object_next(&prog_kind, &id, err), err);
		if (ret == -ENOENT)
			return 0;
		ret = ret ?: add_image(map, map->images.len, &prog, err);
	}
	return ret;
}

/* Each CPU has its own ring, so a function's unload record may be read before its load record. */
static void apply_unloads(struct code_map *map)
{
	size_t kept = 0;

	vec_each(departure, &map->pending_unloads) {
		struct span *latest = NULL;

		vec_each(span, &map->spans)
			if (span->address == departure->address && span->from <= departure->time &&
			    (!latest || span->from > latest->from))
				latest = span;
		if (latest && latest->until == NEVER)
			latest->until = departure->time;
		else if (departure->time + SECOND > now_ns())
			map->pending_unloads.at[kept++] = *departure;
	}
	map->pending_unloads.len = kept;
}

/* A program's functions are announced by name, and then the program by id. */
static void add_function(struct code_map *map, const struct code_change *change)
{
	const char *name = strlen(change->symbol) > strlen(SYMBOL_PREFIX) ?
				   change->symbol + strlen(SYMBOL_PREFIX) :
				   change->symbol;
	struct image *image;

	if (!map->unnamed) {
		vec_add(&map->images)->name = xasprintf("%s", name);
		map->unnamed = map->images.len;
	}
	image = &map->images.at[map->unnamed - 1];
	*vec_add(&image->funcs) = (struct image_func){ .address = change->address,
						       .size = change->size,
						       .name = xasprintf("%s", name) };
	add_span(map, map->unnamed - 1, image->funcs.len - 1, change->time);
}

/*
 * Completes the pending image. If the program is already unloaded, the image keeps only the names
 * and addresses of its functions.
 */
static void name_program(struct code_map *map, uint32_t id)
{
	cleanup(prog_close) struct prog prog = PROG_INIT;
	struct image *image = &map->images.at[map->unnamed - 1], full = {};
	struct error gone;

	map->unnamed = 0;
	image->prog_id = id;
	if (!prog_adopt(&prog, prog_kind.open_id(id), &gone) && !image_read(&full, &prog, &gone) &&
	    full.funcs.len == image->funcs.len &&
	    full.funcs.at[0].address == image->funcs.at[0].address) {
		struct image partial = *image;

		*image = full;
		full = partial;
	}
	image_done(&full);
}

void code_map_change(struct code_map *map, const struct code_change *change)
{
	if (change->prog_id) {
		if (map->unnamed)
			name_program(map, change->prog_id);
		return;
	}
	/* A trampoline's record claims a whole page, which programs may share. */
	if (!starts_with(change->symbol, "bpf_prog_"))
		return;
	if (change->gone)
		*vec_add(&map->pending_unloads) = *change;
	else
		add_function(map, change);
	apply_unloads(map);
}

void code_map_close(struct code_map *map)
{
	vec_each(image, &map->images)
		image_done(image);
	vec_done(&map->images);
	vec_done(&map->spans);
	vec_done(&map->pending_unloads);
	symbols_done(&map->symbols);
}

static void sort_spans(struct code_map *map)
{
	if (!map->sorted)
		vec_sort(&map->spans, by_first_u64);
	map->sorted = true;
}

static const struct span *span_at(const struct code_map *map, uint64_t address, uint64_t time)
{
	size_t low = vec_count_up_to(&map->spans, address);
	const struct span *best = NULL;

	for (; low && address - map->spans.at[low - 1].address < LARGEST_FUNCTION; low--) {
		const struct span *span = &map->spans.at[low - 1];

		if (address - span->address < span->size && span->from <= time &&
		    time < span->until && (!best || span->from > best->from))
			best = span;
	}
	return best;
}

static struct frame frame_at(const struct code_map *map, const struct span *span, uint64_t address)
{
	const struct image *image;
	const struct image_func *func;
	const struct image_line *line;

	if (!span)
		return (struct frame){ .image = NONE,
				       .func = symbols_find(&map->symbols, address),
				       .line = NONE,
				       .insn = NONE };
	image = &map->images.at[span->image];
	func = &image->funcs.at[span->func];
	line = image_line_at(image, func, address);
	return (struct frame){ .image = span->image,
			       .func = span->func,
			       .line = line ? line - image->lines.at : NONE,
			       .insn = line || !image->n_insns ?
					       NONE :
					       image_estimate_insn(image, func, address) };
}

struct frame code_map_locate(struct code_map *map, uint64_t address, uint64_t time)
{
	sort_spans(map);
	return frame_at(map, span_at(map, address, time), address);
}

/*
 * A helper that ends in a jump to another function is missing from the call chain. This recovers it
 * from the target of the program's call instruction.
 */
static bool recover_helper(const struct code_map *map, const struct span *caller,
			   uint64_t return_address, const struct frame *callee,
			   struct frame *helper)
{
	const struct image *image = &map->images.at[caller->image];
	uint64_t target = image_callee(image, &image->funcs.at[caller->func], return_address);

	*helper = frame_at(map, NULL, target);
	return target && callee->image == NONE && helper->func != NO_SYMBOL &&
	       helper->func != callee->func;
}

/*
 * Copies the sample's addresses into CHAIN, and returns how many there are. At the very start and
 * end of a function its frame does not exist, so unwinding skips its caller. If the function has
 * only one call site, that is put back.
 */
static size_t repair_chain(const struct code_map *map, const struct sample *sample, uint64_t *chain,
			   size_t room)
{
	const struct span *leaf;
	uint64_t caller;
	size_t depth = 0;

	for (size_t i = 0; i < sample->depth && depth + 1 < room; i++)
		if (sample->chain[i] < (uint64_t)PERF_CONTEXT_MAX)
			chain[depth++] = sample->chain[i];
	leaf = depth ? span_at(map, chain[0], sample->head->time) : NULL;
	caller = leaf ? map->images.at[leaf->image].funcs.at[leaf->func].returns_to : 0;
	if (!caller || (depth > 1 && chain[1] == caller))
		return depth;
	memmove(chain + 2, chain + 1, (depth - 1) * sizeof(*chain));
	chain[1] = caller;
	return depth + 1;
}

enum sample_origin code_map_resolve(struct code_map *map, const struct sample *sample,
				    struct frame *frames, size_t *count)
{
	uint64_t chain[MAX_FRAMES / 2];
	size_t depth, entry = 0;
	const struct span *spans[MAX_FRAMES / 2], *innermost = NULL;
	struct frame found[MAX_FRAMES / 2];

	sort_spans(map);
	depth = repair_chain(map, sample, chain, ARRAY_SIZE(chain));
	/* Frames outside an interrupt belong to whatever it interrupted. */
	for (size_t i = 0; i < depth; i++) {
		uint64_t address = chain[i] - (i > 0);

		spans[i] = span_at(map, address, sample->head->time);
		found[i] = frame_at(map, spans[i], address);
		if (!spans[i] && symbols_is_interrupt(&map->symbols, found[i].func))
			break;
		innermost = innermost ?: spans[i];
		if (spans[i] && spans[i]->image == innermost->image)
			entry = i;
	}
	if (!innermost)
		return depth && found[0].func == NO_SYMBOL ? UNRESOLVED : ELSEWHERE;
	*count = 0;
	for (size_t i = entry + 1; i--;) {
		frames[(*count)++] = found[i];
		if (i && spans[i] &&
		    recover_helper(map, spans[i], chain[i], &found[i - 1], &frames[*count]))
			++*count;
	}
	return IN_PROGRAM;
}

bool code_map_in_interrupt(const struct code_map *map, const struct sample *sample)
{
	for (size_t i = 0; i < sample->depth; i++) {
		uint32_t symbol = symbols_find(&map->symbols, sample->chain[i] - 1);
		const char *name = symbols_name(&map->symbols, symbol);

		if (symbols_is_interrupt(&map->symbols, symbol) || streq(name, "handle_softirqs") ||
		    streq(name, "__do_softirq"))
			return true;
	}
	return false;
}
