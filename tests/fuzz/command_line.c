/* A line's words, as a batch splits them, parsed and completed. Nothing runs. */
#include "tests/fuzz/fuzz.h"

#include "cli/complete.h"
#include "cli/grammar.h"
#include "cli/help.h"
#include "cli/options.h"
#include "cmd/commands.h"
#include "kernel/feature.h"
#include "kernel/libbpf_log.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	auto_free char *line = fuzz_text(data, size);
	cleanup(strings_done) struct strings words = {};
	cleanup(options_done) struct options options = {};
	cleanup(parser_done) struct parser parser = {};
	struct out out = { .writer.file = fuzz_sink() };
	struct error err = {};

	/* Completion looks at maps and pins, which are not the fuzzer's. */
	feature_act_unprivileged(true);
	libbpf_log_start(false);
	strings_add(&words, must(strdup("bpfgauge")));
	if (split_words(line, &words, &err))
		return 0;
	complete(&cmd_root, (int)words.len, words.at, &out);
	if (options_parse(&options, &cmd_root, (int)words.len, words.at, &err))
		return 0;
	parser_init(&parser, &options, &err);
	if (grammar_parse(&parser, &cmd_root))
		fuzz_assert(*err.message);
	else if (parser.wants_help && !parser.command->more_help)
		help_show(&out, parser.command, parser.path);
	return 0;
}
