/* map event_pipe */
#include "base/clock.h"
#include "base/watch.h"
#include "cli/params.h"
#include "cmd/commands.h"
#include "cmd/selectors.h"
#include "kernel/event_stream.h"
#include "maps/entry_output.h"
#include "maps/typed_map.h"

struct args {
	struct selector map;
	struct optional_u32 cpu, index;
};

static void show_data(struct out *out, const struct stream_record *record)
{
	out_array(out, "data");
	for (size_t i = 0; out->json && i < record->size; i++)
		out_u64(out, "", NULL, record->data[i]);
	out_end(out);
	if (!out->json)
		out_hex(out, record->data, record->size);
	out_text(out, "\n");
}

static void show_record(void *context, const struct stream_record *record)
{
	struct out *out = context;

	out_object(out, NULL);
	if (!record->type) {
		out_text(out, "== ring buffer, %zu bytes =====\n", record->size);
		show_data(out, record);
		out_end(out);
		return;
	}
	out_u64(out, "type", NULL, record->type);
	out_u64(out, "cpu", NULL, record->cpu);
	out_u64(out, "index", NULL, record->index);
	if (record->type == PERF_RECORD_SAMPLE) {
		out_u64(out, "timestamp", NULL, record->time);
		out_text(out, "== @%llu.%09llu CPU: %d index: %d =====\n",
			 (unsigned long long)(record->time / SECOND),
			 (unsigned long long)(record->time % SECOND), record->cpu, record->index);
		show_data(out, record);
	} else {
		out_object(out, "lost");
		out_u64(out, "id", NULL, record->lost_id);
		out_u64(out, "count", "lost %llu events\n", record->lost);
		out_end(out);
	}
	out_end(out);
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(typed_map_close) struct typed_map typed = TYPED_MAP_INIT;
	cleanup(watch_close) struct watch watch = WATCH_INIT;
	cleanup(event_stream_close) struct event_stream stream = { .deliver = show_record,
								   .context = ctx->out };
	bool running = true;
	int ret;

	if (args->cpu.given != args->index.given)
		return fail_usage(ctx->err, "'cpu' and 'index' go together");
	stream.one_cpu = args->cpu.given;
	stream.cpu = (int)args->cpu.value;
	stream.index = (int)args->index.value;
	ret = watch_open(&watch, ctx->err) ?: typed_map_open(&typed, &args->map, ctx->err);
	ret = ret ?: event_stream_open(&stream, &typed.map, ctx->err);
	if (ret)
		return ret;
	out_array(ctx->out, NULL);
	while (!ret && running) {
		running = watch_readable(&watch, event_stream_fd(&stream),
					 now_ns() + EVENT_STREAM_POLL);
		ret = event_stream_drain(&stream, ctx->err) ?: out_flush(ctx->out, ctx->err);
	}
	if (!ret)
		out_end(ctx->out);
	return ret;
}

static const struct param params[] = {
	PARAM(NULL, param_map, map, REQUIRED, "the map"),
	PARAM("cpu", param_u32, cpu, SHORTENS, "for a perf event array: only this CPU"),
	PARAM("index", param_u32, index, SHORTENS,
	      "with 'cpu': the array index to use for that CPU"),
	{},
};

const struct command cmd_map_event_pipe = {
	.summary = "Print the records of a perf event array or ring buffer, until Ctrl-C",
	.details =
		"The map's usual reader no longer gets them. In a perf event array its slots are\n"
		"taken over, and stay empty afterwards.\n",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge map event_pipe name events",
};
