#include "cmd/points.h"

#include "base/text.h"
#include "cli/parser.h"

static int parse_point(struct parser *parser, const struct attach_point *points, void *field)
{
	const struct attach_point *point, **found = field;
	char names[sizeof(parser->err->hint)] = "";
	const char *word;
	int ret;

	for (point = points; point->name; point++) {
		parser_offer(parser, point->name);
		TEXT_LIST(names, point->name);
	}
	ret = parser_word(parser, "an attach type", &word);
	for (point = points; !ret && !*found && point->name; point++)
		if (streq(word, point->name) ||
		    (point->old_name && word_matches(word, point->old_name, SHORTENS)))
			*found = point;
	if (ret || *found)
		return ret;
	return hint(parser->err, fail_usage(parser->err, "unknown attach type '%s'", word),
		    "there are: %s", names);
}

static int parse_socket_point(struct parser *parser, const struct param *param, void *field)
{
	return parse_point(parser, socket_points, field);
}

static int parse_cgroup_point(struct parser *parser, const struct param *param, void *field)
{
	return parse_point(parser, cgroup_points, field);
}

static int parse_device_point(struct parser *parser, const struct param *param, void *field)
{
	return parse_point(parser, device_points, field);
}

const struct param_type param_socket_point = {
	.syntax = "ATTACH_TYPE",
	.grammar = "ATTACH_TYPE := sk_msg_verdict | sk_skb_verdict | sk_skb_stream_verdict\n"
		   "             | sk_skb_stream_parser | flow_dissector",
	.parse = parse_socket_point,
};

const struct param_type param_cgroup_point = {
	.syntax = "ATTACH_TYPE",
	.grammar =
		"ATTACH_TYPE := cgroup_inet_ingress | cgroup_inet4_connect | ...: see bpfgauge-cgroup(8)",
	.parse = parse_cgroup_point,
};

const struct param_type param_device_point = {
	.syntax = "ATTACH_TYPE",
	.grammar =
		"ATTACH_TYPE := xdp | xdpgeneric | xdpdrv | xdpoffload | tcx_ingress | tcx_egress\n"
		"             | tc_ingress | tc_egress",
	.parse = parse_device_point,
};
