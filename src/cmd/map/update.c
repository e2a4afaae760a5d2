/* map update; map push and enqueue */
#include "cli/params.h"
#include "cli/parser.h"
#include "cmd/commands.h"
#include "cmd/map/entry_data.h"
#include "cmd/map/typing.h"
#include "kernel/tail_call.h"
#include "print/progress_line.h"

struct args {
	struct typed_args map;
	struct data_words key;
	struct data_words value;
	struct optional_u32 cpu;
	int flags;
};

static bool starts_flags(const char *word)
{
	return word_index(word, update_flag_words, SHORTENS) >= 0;
}

static int parse_flags(struct parser *parser, const struct param *param, void *field)
{
	int index = parser_choice(parser, update_flag_words, SHORTENS);

	*(int *)field = index;
	return index < 0 ? index : 0;
}

static const struct param_type param_flags = { .syntax = "any|exist|noexist",
					       .starts = starts_flags,
					       .parse = parse_flags };

static int check_cpu(const struct optional_u32 *cpu, const struct map *map, struct error *err)
{
	if (cpu->given && !map->n_cpus)
		return hint(err, fail(err, -EINVAL, "%s has no value for each CPU", map->name),
			    "leave out 'cpu'");
	if (cpu->given && cpu->value >= map->n_cpus)
		return fail(err, -ERANGE, "there is no CPU %u: the last is %u", cpu->value,
			    map->n_cpus - 1);
	return 0;
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(typed_map_close) struct typed_map typed = TYPED_MAP_INIT;
	cleanup(entry_data_done) struct entry_data data = ENTRY_DATA_INIT;
	struct update update = { .value = &data.value,
				 .cpu = args->cpu.given ? (int)args->cpu.value : ALL_CPUS,
				 .flags = args->flags };
	cleanup(progress_end) struct progress_line line = {};
	cleanup(entry_set_done) struct entry_set keys = {};
	int ret = typed_args_open(&typed, &args->map, ctx);

	ret = ret   ?:
		      write_like_bpftool("update", map_check_writable(&typed.map, ctx->err),
					 ctx->err);
	data.takes_flags = true;
	ret = ret ?: entry_data_encode(&data, &typed, &args->key, &args->value, ctx->err);
	ret = ret ?: check_cpu(&args->cpu, &typed.map, ctx->err);
	if (ret)
		return ret;
	if (data.flags >= 0 && args->flags)
		return fail_usage(ctx->err, "give only one of any, exist and noexist");
	if (data.flags >= 0)
		update.flags = data.flags;
	entry_set_init(&keys, &typed.schema, &typed.map, progress_start(&line, false));
	ret = entry_data_keys(&data, &keys, ctx->err);
	ret = ret ?: store_update(&typed.map, &keys, &update, ctx->err);
	if (ret)
		return args->key.file ? ret : write_like_bpftool("update", ret, ctx->err);
	if (map_is(&typed.map, MAP_OF_PROGS) && prog_array_empties_on_exit(typed.map.fd))
		log_warning(
			"no pin or process holds %s, so the kernel empties it as we exit: pin it, and update it again",
			typed.map.name);
	return 0;
}

static const struct param params[] = {
	PARAM(NULL, param_map, map.selector, REQUIRED, "the map"),
	PARAM("key", param_key, key, SHORTENS, "fields that are not named are zero"),
	PARAM("keys", param_keys_file, key, 0, "a key on each line; - is standard input"),
	PARAM("value", param_value, value, REQUIRED | SHORTENS,
	      "fields that are not named keep their value", .syntax = "{DATA | MAP | PROG}"),
	PARAM("cpu", param_u32, cpu, 0, "change only this CPU's value, not every CPU's"),
	PARAM(NULL, param_flags, flags, 0, "only if the key exists, or only if it does not"),
	TYPING_PARAMS,
	{},
};

static const struct param push_params[] = {
	PARAM(NULL, param_map, map.selector, REQUIRED, "the map"),
	PARAM("value", param_value, value, REQUIRED | SHORTENS,
	      "fields that are not named are zero"),
	PARAM(NULL, param_flags, flags, 0, "with exist, a full map drops its oldest value"),
	TYPING_PARAMS,
	{},
};

const struct command cmd_map_update = {
	.summary = "Add or change entries",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge map update name rules key 10.0.0.0/8 value .action=DROP .port=443\n"
		    "bpfgauge map update name rules keys blocklist.txt value .action=DROP\n"
		    "bpfgauge map update name fw.data key 0 value .limit=100\n"
		    "bpfgauge map update name jumps key 0 value pinned /sys/fs/bpf/parser",
};

const struct command cmd_map_push = {
	.summary = "Add a value to a queue, stack or bloom filter",
	.params = push_params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge map push name backlog value 300",
};
