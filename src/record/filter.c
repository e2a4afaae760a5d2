#include "record/filter.h"

#include <ctype.h>
#include <sys/param.h>

#include "base/alloc.h"
#include "base/number.h"
#include "base/text.h"

struct named {
	const char *name;
	uint64_t value;
};

#define NAMES(...) ((const struct named[]){ __VA_ARGS__, {} })
#define BITS(count, shift) (((UINT64_C(1) << (count)) - 1) << (shift))
#define WHOLE(field, needs) FIELD_##field, needs, UINT64_MAX
#define DATA_SOURCE(mask) FIELD_DATA_SRC, PERF_SAMPLE_DATA_SRC, mask
#define TLB(level, outcome) (PERF_MEM_TLB_##level | PERF_MEM_TLB_##outcome)

/*
 * The filter terms, named as in perf. A value's bits are placed in the set bits of the mask, lowest
 * first.
 */
static const struct filter_term {
	const char *name;
	enum sample_field field;
	uint64_t needs, mask;
	const struct named *values;
} terms[] = {
	{ "ip", WHOLE(IP, PERF_SAMPLE_IP) },
	{ "id", WHOLE(ID, PERF_SAMPLE_ID) },
	{ "tid", FIELD_TID, PERF_SAMPLE_TID, UINT32_MAX },
	{ "pid", FIELD_PID, PERF_SAMPLE_TID, UINT32_MAX },
	{ "cpu", FIELD_CPU, PERF_SAMPLE_CPU, UINT32_MAX },
	{ "time", WHOLE(TIME, PERF_SAMPLE_TIME) },
	{ "addr", WHOLE(ADDR, PERF_SAMPLE_ADDR) },
	/*
	 * The kernel always sets the period. Requesting PERF_SAMPLE_PERIOD would make a software
	 * event ignore its period.
	 */
	{ "period", WHOLE(PERIOD, 0) },
	{ "txn", WHOLE(TXN, PERF_SAMPLE_TRANSACTION) },
	{ "weight", WHOLE(WEIGHT, PERF_SAMPLE_WEIGHT) },
	{ "phys_addr", WHOLE(PHYS_ADDR, PERF_SAMPLE_PHYS_ADDR) },
	{ "code_pgsz", WHOLE(CODE_PGSZ, PERF_SAMPLE_CODE_PAGE_SIZE) },
	{ "data_pgsz", WHOLE(DATA_PGSZ, PERF_SAMPLE_DATA_PAGE_SIZE) },
	{ "uid", FIELD_UID, 0, UINT32_MAX },
	{ "gid", FIELD_GID, 0, UINT32_MAX },
	{ "mem_op", DATA_SOURCE(BITS(5, PERF_MEM_OP_SHIFT)),
	  NAMES({ "na", PERF_MEM_OP_NA }, { "load", PERF_MEM_OP_LOAD },
		{ "store", PERF_MEM_OP_STORE }, { "pfetch", PERF_MEM_OP_PFETCH },
		{ "exec", PERF_MEM_OP_EXEC }) },
	{ "mem_lvl", DATA_SOURCE(BITS(4, PERF_MEM_LVLNUM_SHIFT)),
	  NAMES({ "na", PERF_MEM_LVLNUM_NA }, { "l1", PERF_MEM_LVLNUM_L1 },
		{ "l2", PERF_MEM_LVLNUM_L2 }, { "l3", PERF_MEM_LVLNUM_L3 },
		{ "l4", PERF_MEM_LVLNUM_L4 }, { "cxl", PERF_MEM_LVLNUM_CXL },
		{ "io", PERF_MEM_LVLNUM_IO }, { "any_cache", PERF_MEM_LVLNUM_ANY_CACHE },
		{ "lfb", PERF_MEM_LVLNUM_LFB }, { "ram", PERF_MEM_LVLNUM_RAM },
		{ "pmem", PERF_MEM_LVLNUM_PMEM }) },
	{ "mem_snoop", DATA_SOURCE(BITS(5, PERF_MEM_SNOOP_SHIFT) | BITS(2, PERF_MEM_SNOOPX_SHIFT)),
	  NAMES({ "na", PERF_MEM_SNOOP_NA }, { "none", PERF_MEM_SNOOP_NONE },
		{ "hit", PERF_MEM_SNOOP_HIT }, { "miss", PERF_MEM_SNOOP_MISS },
		{ "hitm", PERF_MEM_SNOOP_HITM }, { "fwd", PERF_MEM_SNOOPX_FWD << 5 },
		{ "peer", PERF_MEM_SNOOPX_PEER << 5 }) },
	{ "mem_remote", DATA_SOURCE(BITS(1, PERF_MEM_REMOTE_SHIFT)),
	  NAMES({ "remote", PERF_MEM_REMOTE_REMOTE }) },
	{ "mem_lock", DATA_SOURCE(BITS(2, PERF_MEM_LOCK_SHIFT)),
	  NAMES({ "na", PERF_MEM_LOCK_NA }, { "locked", PERF_MEM_LOCK_LOCKED }) },
	{ "mem_dtlb", DATA_SOURCE(BITS(7, PERF_MEM_TLB_SHIFT)),
	  NAMES({ "na", PERF_MEM_TLB_NA }, { "l1_hit", TLB(L1, HIT) }, { "l1_miss", TLB(L1, MISS) },
		{ "l2_hit", TLB(L2, HIT) }, { "l2_miss", TLB(L2, MISS) },
		{ "any_hit", PERF_MEM_TLB_HIT }, { "any_miss", PERF_MEM_TLB_MISS },
		{ "walk", PERF_MEM_TLB_WK }, { "fault", PERF_MEM_TLB_OS }) },
	{ "mem_blk", DATA_SOURCE(BITS(3, PERF_MEM_BLK_SHIFT)),
	  NAMES({ "na", PERF_MEM_BLK_NA }, { "by_data", PERF_MEM_BLK_DATA },
		{ "by_addr", PERF_MEM_BLK_ADDR }) },
	{ "mem_hops", DATA_SOURCE(BITS(3, PERF_MEM_HOPS_SHIFT)),
	  NAMES({ "na", 0 }, { "hops0", PERF_MEM_HOPS_0 }, { "hops1", PERF_MEM_HOPS_1 },
		{ "hops2", PERF_MEM_HOPS_2 }, { "hops3", PERF_MEM_HOPS_3 }) },
};

/* Longer operators come first, so that "<=" is not parsed as "<". */
static const struct named operators[] = {
	{ .name = "==", .value = IS },	       { .name = "!=", .value = IS_NOT },
	{ .name = "<=", .value = AT_MOST },    { .name = ">=", .value = AT_LEAST },
	{ .name = "<", .value = BELOW },       { .name = ">", .value = ABOVE },
	{ .name = "&", .value = SHARES_BITS },
};

struct reader {
	const char *text, *at;
	const char *token; /* the start of the last one */
	char word[32];
	struct error *err;
};

static void start_token(struct reader *reader)
{
	while (isspace((unsigned char)*reader->at))
		reader->at++;
	reader->token = reader->at;
}

static bool take_mark(struct reader *reader, const char *mark)
{
	start_token(reader);
	if (!starts_with(reader->at, mark))
		return false;
	reader->at += strlen(mark);
	return true;
}

static const char *take_word(struct reader *reader)
{
	start_token(reader);
	while (isalnum((unsigned char)*reader->at) || *reader->at == '_')
		reader->at++;
	snprintf(reader->word, sizeof(reader->word), "%.*s", (int)(reader->at - reader->token),
		 reader->token);
	return reader->word;
}

static int fail_here(const struct reader *reader, const char *fault, const char *remedy)
{
	const char *from = reader->token - MIN(reader->token - reader->text, 100);
	struct error *err = reader->err;
	int ret = hint(err, fail_usage(err, "in the filter, %s:", fault), "%s", remedy);

	TEXT_APPEND(err->detail, "  %.200s", from);
	for (char *space = err->detail; (space = strpbrk(space, "\t\n\r"));)
		*space = ' ';
	TEXT_APPEND(err->detail, "\n  %*s^", (int)(reader->token - from), "");
	return ret;
}

/* Returns false if VALUE has more bits than MASK. */
static bool deposit(uint64_t value, uint64_t mask, __u64 *placed)
{
	for (*placed = 0; mask; mask &= mask - 1, value >>= 1)
		if (value & 1)
			*placed |= mask & -mask;
	return !value;
}

static int parse_value(struct reader *reader, const struct filter_term *term, __u64 *placed)
{
	const char *word = take_word(reader);
	char expected[256] = "a number such as 42 or 0x2a";
	uint64_t value;
	int ret = parse_u64(word, strncasecmp(word, "0x", 2) ? 10 : 16, UINT64_MAX, &value);

	for (const struct named *named = term->values; named && named->name; named++) {
		if (!strcasecmp(word, named->name))
			return !deposit(named->value, term->mask, placed);
		TEXT_LIST(expected, named->name);
	}
	if (ret == -EINVAL)
		return fail_here(reader, "a value is expected", expected);
	if (ret || reader->at - reader->token >= (ptrdiff_t)sizeof(reader->word) ||
	    !deposit(value, term->mask, placed))
		return fail_here(reader, "the value is too large for its term", "");
	return 0;
}

static int parse_condition(struct reader *reader, struct filter *filter)
{
	struct condition *condition = &filter->conditions[filter->count];
	const struct named *operator= operators;
	const struct filter_term *term = terms;
	char known[512] = "";

	for (take_word(reader); strcasecmp(reader->word, term->name) != 0;) {
		TEXT_LIST(known, term->name);
		if (++term == terms + ARRAY_SIZE(terms))
			return fail_here(reader,
					 *reader->word ? "the term is unknown" :
							 "a term is expected",
					 known);
	}
	if (filter->count == MAX_CONDITIONS)
		return fail_here(reader, "there are over 32 conditions", "write ranges instead");
	while (!take_mark(reader, operator->name))
		if (++operator== operators + ARRAY_SIZE(operators))
			return fail_here(reader, "an operator is expected", "== != < <= > >= &");
	*condition = (struct condition){ .mask = term->mask,
					 .value = 0,
					 .field = term->field,
					 .comparison = operator->value };
	filter->count++;
	filter->needs |= term->needs;
	return parse_value(reader, term, &condition->value);
}

int filter_parse(struct filter *filter, const char *text, struct error *err)
{
	struct reader reader = { .text = text, .at = text, .err = err };
	bool more = true;

	while (more) {
		int ret = parse_condition(&reader, filter);

		if (ret)
			return ret;
		more = take_mark(&reader, "||");
		filter->conditions[filter->count - 1].or_next = more;
		more = more || take_mark(&reader, ",");
	}
	if (*reader.at)
		return fail_here(
			&reader, "',' or '||' is expected",
			"',' is \"and\": 'a, b || c' keeps a sample if a holds, and b or c does");
	return 0;
}
