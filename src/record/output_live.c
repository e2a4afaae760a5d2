#include "base/clock.h"
#include "base/text.h"
#include "record/output.h"
#include "value/readable.h"

static void put_exactly(struct json_writer *writer, const char *key, uint64_t value)
{
	put_decimal(json_write_key(writer, key), value, false, value > LARGEST_BARE);
}

/* For a return address, look up the byte before it, which belongs to the call instruction. */
static void put_location(struct json_writer *writer, struct symbolizer *symbolizer,
			 const struct sample_head *head, uint64_t address, bool is_return)
{
	struct location location =
		symbolizer_locate(symbolizer, head->pid, address - is_return, head->time);
	struct location_names names = symbolizer_names(symbolizer, &location);

	put_exactly(writer, "ip", address);
	json_write_string(JSON_KEY(writer, "symbol"), names.symbol);
	json_write_string(JSON_KEY(writer, "object"), names.object);
	if (names.line) {
		json_write_string(JSON_KEY(writer, "file"), names.line->file);
		json_write_u64(JSON_KEY(writer, "line"), names.line->number);
	}
}

static void put_chain(struct json_writer *writer, struct symbolizer *symbolizer,
		      const struct sample *sample)
{
	bool is_return = false;

	json_write_array(JSON_KEY(writer, "callchain"));
	for (uint64_t i = 0; i < sample->depth; i++) {
		bool is_mark = sample->chain[i] >= (uint64_t)PERF_CONTEXT_MAX;

		if (!is_mark) {
			json_write_object(writer);
			put_location(writer, symbolizer, sample->head, sample->chain[i], is_return);
			json_write_end(writer);
		}
		is_return = !is_mark;
	}
	json_write_end(writer);
}

static void show_sample(void *context, struct recording *recording, const struct sample *sample)
{
	const struct sample_source *source = &recording->events.at[sample->event].source;
	const struct sample_head *head = sample->head;
	struct json_writer *writer = &((struct out *)context)->writer;

	json_write_object(writer);
	json_write_string(JSON_KEY(writer, "event"), source->name);
	json_write_i64(JSON_KEY(writer, "pid"), (int32_t)head->pid);
	json_write_i64(JSON_KEY(writer, "tid"), (int32_t)head->tid);
	json_write_string(JSON_KEY(writer, "comm"),
			  symbolizer_thread_name(&recording->symbolizer, head->tid));
	json_write_u64(JSON_KEY(writer, "cpu"), head->cpu);
	json_write_u64(JSON_KEY(writer, "time"), head->time);
	put_location(writer, &recording->symbolizer, head, head->ip, false);
	put_exactly(writer, "addr", head->addr);
	json_write_u64(JSON_KEY(writer, "period"), sample->period);
	json_write_u64(JSON_KEY(writer, "id"), head->id);
	for (size_t i = 0; i < N_EXTRA_FIELDS; i++)
		if (source->attr.sample_type & extra_fields[i].bit)
			put_exactly(writer, extra_fields[i].name, sample->extras[i]);
	if (sample->chain)
		put_chain(writer, &recording->symbolizer, sample);
	json_write_end(writer);
	json_write_newline(writer);
}

static void end_line(struct out *out)
{
	out_end(out);
	if (out->json)
		json_write_newline(&out->writer);
	out_text(out, "\n");
}

static void show_printk(void *context, const struct printk_message *message)
{
	size_t length = strnlen(message->text, sizeof(message->text));
	auto_free char *text = must(
		strndup(message->text, length - (length && message->text[length - 1] == '\n')));
	struct out *out = context;

	out_object(out, NULL);
	out_text(out, "%llu.%06llu", (unsigned long long)(message->time / SECOND),
		 (unsigned long long)(message->time % SECOND / 1000));
	out_u64(out, "time", NULL, message->time);
	out_u64(out, "cpu", " cpu %llu", message->cpu);
	out_u64(out, "pid", " pid %llu", message->pid);
	out_u64(out, "tid", NULL, message->tid);
	out_string(out, "printk", ": %s", text);
	end_line(out);
}

/*
 * True if the record is printable text followed only by zeroes. A perf buffer may add up to 7
 * arbitrary bytes of padding.
 */
static bool is_text(const struct stream_record *record)
{
	const char *text = (const char *)record->data;
	size_t at = 0, step, padding = record->type ? 7 : 0;

	while (at < record->size && (step = printable_length(text + at, record->size - at)))
		at += step;
	for (size_t i = at; i < record->size && (i == at || i + padding < record->size); i++)
		if (text[i])
			return false;
	return at > 2;
}

static void show_record(void *context, const char *map, const struct stream_record *record)
{
	auto_free char *text =
		is_text(record) ? must(strndup((const char *)record->data, record->size)) : NULL;
	struct out *out = context;

	out_object(out, NULL);
	out_string(out, "map", "%s:", map);
	if (record->type) {
		out_u64(out, "cpu", " cpu %llu,", record->cpu);
		out_u64(out, "time", NULL, record->time);
	}
	out_u64(out, "size", " %llu bytes:", record->size);
	out_array(out, "data");
	for (size_t i = 0; i < record->size; i++)
		out_u64(out, "", " %02llx", record->data[i]);
	out_end(out);
	if (text)
		out_string(out, "text", "  \"%s\"", text);
	end_line(out);
}

static int flush(void *out, struct error *err)
{
	return out_flush(out, err);
}

struct recording_listener out_record_listener(struct out *out)
{
	out_start_lines(out);
	return (struct recording_listener){ .context = out,
					    .sample = out->json ? show_sample : NULL,
					    .printk = show_printk,
					    .record = show_record,
					    .flush = flush };
}
