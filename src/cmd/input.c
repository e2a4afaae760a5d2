#include "cmd/input.h"

static int parse_source(struct parser *parser, const struct param *param, void *field)
{
	struct packet_source *source = field;

	source->is_capture = streq(param->keyword, "pcap");
	return param_path.parse(parser, param, &source->path);
}

const struct param_type param_packet_source = { .syntax = "FILE", .parse = parse_source };

int input_check_usage(const struct input_args *args, struct error *err)
{
	if (args->command && (args->source.path || args->context))
		return fail_usage(
			err, "the input is a command, or 'data_in', 'pcap' and 'ctx_in', not both");
	return 0;
}
