#include "kernel/retval.h"

#include <linux/bpf.h>
#include <linux/pkt_cls.h>
#include <strings.h>

#include "base/alloc.h"
#include "base/number.h"

#define SHOWN_RETVALS 6

/* No value outside this range has a name. */
#define FIRST_NAMED TC_ACT_UNSPEC
#define LAST_NAMED BPF_LWT_REROUTE

#define NAMED(name) \
	case name:  \
		return #name

static const char *xdp_name(int64_t retval)
{
	switch (retval) {
		NAMED(XDP_ABORTED);
		NAMED(XDP_DROP);
		NAMED(XDP_PASS);
		NAMED(XDP_TX);
		NAMED(XDP_REDIRECT);
	default:
		return NULL;
	}
}

static const char *tc_name(int64_t retval)
{
	switch (retval) {
		NAMED(TC_ACT_UNSPEC);
		NAMED(TC_ACT_OK);
		NAMED(TC_ACT_RECLASSIFY);
		NAMED(TC_ACT_SHOT);
		NAMED(TC_ACT_PIPE);
		NAMED(TC_ACT_STOLEN);
		NAMED(TC_ACT_QUEUED);
		NAMED(TC_ACT_REPEAT);
		NAMED(TC_ACT_REDIRECT);
		NAMED(TC_ACT_TRAP);
	default:
		return NULL;
	}
}

static const char *route_name(int64_t retval)
{
	switch (retval) {
		NAMED(BPF_OK);
		NAMED(BPF_DROP);
		NAMED(BPF_REDIRECT);
		NAMED(BPF_LWT_REROUTE);
	default:
		return NULL;
	}
}

const char *retval_name(uint32_t prog_type, int64_t retval)
{
	switch (prog_type) {
	case BPF_PROG_TYPE_XDP:
		return xdp_name(retval);
	case BPF_PROG_TYPE_SCHED_CLS:
	case BPF_PROG_TYPE_SCHED_ACT:
		return tc_name(retval);
	case BPF_PROG_TYPE_LWT_IN:
	case BPF_PROG_TYPE_LWT_OUT:
	case BPF_PROG_TYPE_LWT_XMIT:
	case BPF_PROG_TYPE_LWT_SEG6LOCAL:
	case BPF_PROG_TYPE_FLOW_DISSECTOR:
		return route_name(retval);
	case BPF_PROG_TYPE_SK_SKB:
	case BPF_PROG_TYPE_SK_MSG:
	case BPF_PROG_TYPE_SK_REUSEPORT:
	case BPF_PROG_TYPE_SK_LOOKUP:
		return retval == SK_DROP ? "SK_DROP" : retval == SK_PASS ? "SK_PASS" : NULL;
	default:
		return NULL;
	}
}

bool retval_parse(uint32_t prog_type, const char *word, int32_t *retval)
{
	bool negative = *word == '-';
	uint64_t number;

	for (*retval = FIRST_NAMED; *retval <= LAST_NAMED; ++*retval) {
		const char *name = retval_name(prog_type, *retval);

		if (name && (!strcasecmp(word, name) || !strcasecmp(word, strrchr(name, '_') + 1)))
			return true;
	}
	if (parse_u64(word + negative, 10, INT32_MAX, &number))
		return false;
	*retval = negative ? -(int32_t)number : (int32_t)number;
	return true;
}

void retval_counts_add(struct retval_counts *counts, int32_t retval)
{
	size_t at = 0;

	while (at < counts->len && counts->at[at].retval != retval)
		at++;
	if (at == counts->len)
		vec_add(counts)->retval = retval;
	counts->at[at].count++;
}

void json_write_retval_counts(struct json_writer *writer, const struct retval_counts *counts,
			      uint32_t prog_type)
{
	json_write_array(writer);
	vec_each(each, counts) {
		json_write_object(writer);
		json_write_i64(json_write_key(writer, "retval"), each->retval);
		json_write_string(json_write_key(writer, "name"),
				  retval_name(prog_type, each->retval));
		json_write_u64(json_write_key(writer, "count"), each->count);
		json_write_end(writer);
	}
	json_write_end(writer);
}

char *retval_counts_text(const struct retval_counts *counts, uint32_t prog_type)
{
	char text[256] = "";

	for (size_t i = 0; i < counts->len && i < SHOWN_RETVALS; i++) {
		const struct retval_count *each = &counts->at[i];
		auto_free char *number = xasprintf("%d", each->retval);

		TEXT_APPEND(text, "%s%s x%llu", i ? ", " : "",
			    retval_name(prog_type, each->retval) ?: number,
			    (unsigned long long)each->count);
	}
	return xasprintf("%s%s", text, counts->len > SHOWN_RETVALS ? ", ..." : "");
}
