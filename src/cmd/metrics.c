#include "cmd/metrics.h"

#include "base/cleanup.h"
#include "base/number.h"
#include "base/text.h"
#include "cli/parser.h"
#include "perf/event_names.h"

#define WIDTH 80

struct countable {
	struct pmus pmus;
	const char *prefix;
	void (*visit)(void *context, const char *name);
	void *context;
};

/*
 * Without privilege an event cannot be opened, so assume that it is countable if the machine has
 * its PMU.
 */
static void visit_if_countable(void *context, const char *name)
{
	const struct countable *countable = context;
	struct perf_event_attr attr;
	int cpu = sched_getcpu();
	auto_close int fd = -1;
	struct error ignored;
	struct event event;

	if (!starts_with(name, countable->prefix) ||
	    event_parse(&event, name, &countable->pmus, &ignored) ||
	    (event_needs_counter(&event) && !countable->pmus.n_core))
		return;
	if (*event.generic && event_attr(&event, &countable->pmus, cpu, &attr)) {
		attr.disabled = true;
		fd = event_open(&attr, cpu, -1);
		if (fd < 0 && fd != -EACCES && fd != -EPERM)
			return;
	}
	countable->visit(countable->context, name);
}

static void each_countable(const char *prefix, void (*visit)(void *context, const char *name),
			   void *context)
{
	struct countable countable = { .prefix = prefix, .visit = visit, .context = context };

	pmus_read(&countable.pmus, PMU_DIRECTORY);
	visit(context, "time");
	event_names_each(&countable.pmus, visit_if_countable, &countable);
	pmus_done(&countable.pmus);
}

static void offer(void *parser, const char *name)
{
	parser_offer(parser, name);
}

static int parse_event(struct parser *parser, const struct param *param, void *field)
{
	if (parser_at_cursor(parser))
		each_countable(parser->cursor, offer, parser);
	return parser_word(parser, "an event", field);
}

const struct param_type param_event = { .syntax = "EVENT", .parse = parse_event };

static int parse_metric(struct parser *parser, const struct param *param, void *field)
{
	return parse_event(parser, param, vec_add((struct metric_names *)field));
}

const struct param_type param_metrics = {
	.syntax = "METRIC",
	.grammar =
		"METRIC := time | cycles | instructions | l1d_loads | llc_misses | itlb_misses\n"
		"        | dtlb_misses | any perf event, such as branch-misses, r01c2 or msr/tsc/",
	.parse = parse_metric,
	.release = vec_done,
};

static int parse_share(struct parser *parser, const struct param *param, void *field)
{
	const char *word;
	double percent;
	int ret = parser_word(parser, "a percentage", &word);

	if (ret)
		return ret;
	if (parse_decimal(word, "%", &percent) || percent <= 0 || percent > 100)
		return fail_usage(parser->err, "%s is a percentage above 0 and up to 100, not '%s'",
				  param->keyword, word);
	*(double *)field = percent / 100;
	return 0;
}

const struct param_type param_share = { .syntax = "PERCENT", .parse = parse_share };

struct paragraph {
	struct out *out;
	size_t column;
};

static void add_word(void *context, const char *name)
{
	struct paragraph *paragraph = context;

	paragraph->column += 2 + strlen(name);
	if (paragraph->column > WIDTH) {
		out_text(paragraph->out, "\n");
		paragraph->column = 2 + strlen(name);
	}
	out_string(paragraph->out, NULL, "  %s", name);
}

void metrics_help(struct out *out)
{
	out_text(out, "\nThis machine can count:\n");
	each_countable("", add_word, &(struct paragraph){ .out = out });
	out_text(out, "\n");
}

int check_duty_and_budget(double duty, double budget, struct error *err)
{
	if (duty && budget)
		return hint(err, fail_usage(err, "'duty' and 'budget' contradict each other"),
			    "a budget sets the duty itself, so give only one of them");
	return 0;
}
