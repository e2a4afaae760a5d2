#include "record/filter.h"

#include "base/alloc.h"
#include "base/filter_reader.h"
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

static const enum comparison comparisons[] = {
	[FILTER_IS] = IS,
	[FILTER_IS_NOT] = IS_NOT,
	[FILTER_BELOW] = BELOW,
	[FILTER_AT_MOST] = AT_MOST,
	[FILTER_ABOVE] = ABOVE,
	[FILTER_AT_LEAST] = AT_LEAST,
	[FILTER_SHARES_BITS] = SHARES_BITS,
};

/* The caller frees it. */
static char *take_word(struct filter_reader *reader)
{
	size_t length = filter_take_word(reader, "");

	return must(strndup(reader->token, length));
}

/* Returns false if VALUE has more bits than MASK. */
static bool deposit(uint64_t value, uint64_t mask, __u64 *placed)
{
	for (*placed = 0; mask; mask &= mask - 1, value >>= 1)
		if (value & 1)
			*placed |= mask & -mask;
	return !value;
}

static int parse_value(struct filter_reader *reader, const struct filter_term *term, __u64 *placed)
{
	auto_free char *word = take_word(reader);
	char expected[256] = "a number such as 42 or 0x2a";
	uint64_t value;
	int ret = parse_u64(word, strncasecmp(word, "0x", 2) ? 10 : 16, UINT64_MAX, &value);

	for (const struct named *named = term->values; named && named->name; named++) {
		if (!strcasecmp(word, named->name))
			return !deposit(named->value, term->mask, placed);
		TEXT_LIST(expected, named->name);
	}
	if (ret == -EINVAL)
		return fail_in_filter(reader, "a value is expected", expected);
	if (ret || !deposit(value, term->mask, placed))
		return fail_in_filter(reader, "the value is too large for its term", "");
	return 0;
}

static int parse_condition(struct filter_reader *reader, struct filter *filter)
{
	struct condition *condition = &filter->conditions[filter->count];
	const struct filter_term *term = terms;
	auto_free char *word = take_word(reader);
	char known[512] = "";
	int comparison;

	while (strcasecmp(word, term->name) != 0) {
		TEXT_LIST(known, term->name);
		if (++term == terms + ARRAY_SIZE(terms))
			return fail_in_filter(reader,
					      *word ? "the term is unknown" : "a term is expected",
					      known);
	}
	if (filter->count == MAX_CONDITIONS)
		return fail_in_filter(reader, "there are over 32 conditions",
				      "write ranges instead");
	comparison = filter_take_operator(reader);
	if (comparison < 0)
		return comparison;
	*condition = (struct condition){ .mask = term->mask,
					 .value = 0,
					 .field = term->field,
					 .comparison = comparisons[comparison] };
	filter->count++;
	filter->needs |= term->needs;
	return parse_value(reader, term, &condition->value);
}

int filter_parse(struct filter *filter, const char *text, struct error *err)
{
	struct filter_reader reader = {
		.noun = "the filter", .text = text, .at = text, .err = err
	};
	bool or_next;
	int ret;

	do {
		ret = parse_condition(&reader, filter);
		if (ret)
			return ret;
		ret = filter_take_joint(&reader, &or_next);
		filter->conditions[filter->count - 1].or_next = or_next;
	} while (ret > 0);
	return ret;
}
