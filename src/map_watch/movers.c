#include "map_watch/movers.h"

#include <math.h>
#include <sys/param.h>
#include <zlib.h>

#include "base/search.h"

#define MOST_KEPT 500

struct mover {
	uint64_t id;	   /* from its key, so that a chosen row stays chosen */
	double rate;	   /* of the number that changed most, in a second */
	const char *field; /* that number's name, or NULL */
	char *key, *old, *new;
};

enum {
	SPEED,
	RATE,
	FIELD,
	KEY,
	VALUE
};

static const struct list_order orders[] = {
	{ .key = 'r', .name = "rate of change", .first = SPEED, .second = KEY },
	{ .key = 'n', .name = "key", .first = KEY, .second = NO_COLUMN },
	{},
};

static const char *const legend[] = {
	"CHANGE/S is that of the number in the value that changed most, which FIELD names.",
	"Per-CPU numbers are added up. An entry that is added or removed counts from 0.",
	"A counter that falls from near its maximum to just above 0 is taken to have wrapped.",
	NULL,
};

static void mover_done(struct mover *mover)
{
	free(mover->key);
	free(mover->old);
	free(mover->new);
}

static int fastest_first(const void *a, const void *b)
{
	const struct mover *x = a, *y = b;

	return COMPARE(fabs(y->rate), fabs(x->rate));
}

static void keep_fastest(struct movers *movers, size_t count)
{
	vec_sort(&movers->fastest, fastest_first);
	while (movers->fastest.len > count)
		mover_done(&movers->fastest.at[--movers->fastest.len]);
	movers->slowest = count ? fabs(movers->fastest.at[count - 1].rate) : -1;
}

static void fill_view(void *context, struct table *table)
{
	static const struct column columns[] = {
		[SPEED] = {},
		[RATE] = { .heading = "CHANGE/S", .right = true, .decimals = 1 },
		[FIELD] = { .heading = "FIELD", .shrinks = true },
		[KEY] = { .heading = "KEY", .shrinks = true, .searched = true },
		[VALUE] = { .heading = "VALUE", .searched = true },
	};
	const struct movers *movers = context;

	table_init(table, NULL, columns, ARRAY_SIZE(columns));
	vec_each(mover, &movers->fastest) {
		table_add_row(table, mover->id);
		table_put_number(table, SPEED, fabs(mover->rate));
		table_put_number(table, RATE, mover->field ? mover->rate : NAN);
		table_put_text(table, FIELD, mover->field);
		table_put_text(table, KEY, mover->key);
		table_put_format(table, VALUE, "%s%s", mover->old ? "" : "(added) ",
				 mover->new ?: "(removed)");
	}
}

static char *summarise(void *context)
{
	const struct movers *movers = context;

	if (!movers->seconds)
		return xasprintf("waiting for the first period to end");
	return xasprintf("%llu added, %llu removed and %llu changed in %.1f s",
			 (unsigned long long)movers->added, (unsigned long long)movers->removed,
			 (unsigned long long)movers->changed, movers->seconds);
}

static void draw_details(void *context, uint64_t id, bool paused)
{
	const struct movers *movers = context;

	vec_each(mover, &movers->fastest) {
		if (mover->id != id)
			continue;
		screen_put(0, SCREEN_BOLD, "key %s", mover->key);
		screen_put(2, SCREEN_PLAIN, "old %s", mover->old ?: "(none)");
		screen_put(3, SCREEN_PLAIN, "new %s", mover->new ?: "(none)");
		return;
	}
	screen_put(0, SCREEN_BOLD,
		   "This key is not among those that changed most in the last period.");
}

static void add_number(void *context, const char *name, const struct entry_field *found)
{
	struct movers *movers = context;
	const struct type *type = found->field.type;

	if (found->in_key || type->form != FORM_PLAIN || !is_integer_size(type->size) ||
	    (type->kind != KIND_INT && type->kind != KIND_BYTES))
		return;
	*vec_add(&movers->numbers) = found->field;
	strings_add(&movers->names, xasprintf("%s", name));
}

void movers_open(struct movers *movers, const struct schema *schema, struct screen_list *view)
{
	movers->schema = schema;
	entry_fields_each(schema, add_number, movers);
	screen_list_open(view, &(struct screen_list_opts){ .rows_are = "keys",
							   .orders = orders,
							   .details_are = "its old and new value",
							   .filters_by = "key or value",
							   .legend = legend,
							   .summary = summarise,
							   .fill = fill_view,
							   .draw_details = draw_details,
							   .context = movers });
}

void movers_start_period(struct movers *movers, double seconds)
{
	keep_fastest(movers, 0);
	movers->seconds = seconds;
	movers->added = movers->removed = movers->changed = 0;
}

/* A narrow number is more likely a state than a counter, and a fall to 0 is more likely a reset. */
static bool has_wrapped(const struct field *field, u128 old, u128 new)
{
	uint64_t width = field_width(field);

	return !field->type->is_signed && width >= 32 && new && old >> (width - 3) == 7 &&
	       new >> (width - 3) == 0;
}

/* Each CPU's counter wraps by itself. */
static double change_of(const struct schema *schema, const struct field *field, const void *old,
			const void *new)
{
	u128 total = 0;

	for (uint32_t cpu = 0; cpu < MAX(schema->n_cpus, 1); cpu++) {
		u128 before = old ? field_load(schema_value(schema, old, cpu).bytes, field) : 0;
		u128 after = new ? field_load(schema_value(schema, new, cpu).bytes, field) : 0;

		total += has_wrapped(field, before, after) ?
				 low_bits(after - before, field_width(field)) :
				 after - before;
	}
	return (double)(s128)total;
}

void movers_add(struct movers *movers, const void *key, const void *old, const void *new)
{
	const struct schema *schema = movers->schema;
	struct mover mover = { .id = crc32(0, key, schema->key.size) + 1 };

	++*(!old ? &movers->added : !new ? &movers->removed : &movers->changed);
	for (size_t i = 0; i < movers->numbers.len; i++) {
		double rate = change_of(schema, &movers->numbers.at[i], old, new) / movers->seconds;

		if (fabs(rate) > fabs(mover.rate)) {
			mover.rate = rate;
			mover.field = movers->names.at[i];
		}
	}
	if (fabs(mover.rate) <= movers->slowest)
		return;
	mover.key = schema_key_text(schema, key);
	mover.old = old ? schema_values_text(schema, old) : NULL;
	mover.new = new ? schema_values_text(schema, new) : NULL;
	*vec_add(&movers->fastest) = mover;
	if (movers->fastest.len == (size_t)2 * MOST_KEPT)
		keep_fastest(movers, MOST_KEPT);
}

void movers_done(struct movers *movers)
{
	keep_fastest(movers, 0);
	vec_done(&movers->fastest);
	vec_done(&movers->numbers);
	strings_done(&movers->names);
}
