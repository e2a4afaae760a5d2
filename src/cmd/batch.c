/* batch file */
#include <sched.h>

#include "base/file.h"
#include "base/signals.h"
#include "base/split.h"
#include "base/text.h"
#include "cli/dispatch.h"
#include "cli/options.h"
#include "cli/params.h"
#include "cmd/commands.h"
#include "maps/text_reader.h"
#include "perf/cpus.h"

#define MAX_NESTING 8

struct args {
	const char *path;
};

/* Reads one command, joining lines that end with a backslash. Returns 0 at the end of the file. */
static int read_command(struct text_reader *input, struct strings *words, struct error *err)
{
	auto_vec VEC(char) text = {};
	size_t first = input->next_line;
	bool continued = true;
	char *line;
	int ret;

	while (continued && (ret = text_reader_line(input, &line, err)) > 0) {
		size_t length = strlen(line);

		while (length && strchr(" \t\r", line[length - 1]))
			length--;
		continued = length && line[length - 1] == '\\' && !has_comment(line);
		memcpy(vec_add_many(&text, length - continued), line, length - continued);
		if (text.len > TEXT_READER_MAX_RECORD)
			return at_line(input, err,
				       fail(err, -E2BIG, "the command is longer than %d MiB",
					    TEXT_READER_MAX_RECORD >> 20));
	}
	if (ret < 0 || !text.at)
		return ret;
	input->line = first;
	vec_add(&text);
	strings_add(words, must(strdup("bpfgauge")));
	ret = continued ? fail(err, -EINVAL, "the file ends after a backslash") :
			  split_words(text.at, words, err);
	return ret ? at_line(input, err, ret) : 1;
}

/* A line's options add to those of the batch. */
static int run_line(const struct strings *words, struct out *out, const struct context *ctx)
{
	cleanup(options_done) struct options options = {};
	const struct options *outer = ctx->options;
	int ret = options_parse(&options, &cmd_root, (int)words->len, words->at, ctx->err);

	if (!ret && options.json && !outer->json)
		return fail_usage(ctx->err,
				  "-j is for a whole batch: give it before the word 'batch'");
	options.show_pins |= outer->show_pins;
	options.no_mount |= outer->no_mount;
	options.map_compat |= outer->map_compat;
	options.base_btf = options.base_btf ?: outer->base_btf;
	out->human |= options.human;
	if (ret)
		return ret;
	return dispatch(&cmd_root, &(struct context){ .options = &options,
						      .out = out,
						      .err = ctx->err,
						      .nesting = ctx->nesting + 1 });
}

/*
 * Embeds a command's JSON output in the batch's. A stream of documents becomes an array. A
 * pretty-printed document is indented by two more levels.
 */
static void put_output(struct json_writer *writer, char *text, bool is_stream)
{
	const char *line = strsep(&text, "\n");

	if (is_stream)
		json_write_array(writer);
	if (*line)
		json_write_raw(writer, line, strlen(line));
	while ((line = strsep(&text, "\n")) && *line) {
		if (is_stream) {
			json_write_raw(writer, line, strlen(line));
		} else {
			json_write_flush(writer);
			fprintf(writer->file, "\n        %s", line);
		}
	}
	if (is_stream)
		json_write_end(writer);
}

static int run_command(const struct strings *words, const struct text_reader *input,
		       const struct context *ctx)
{
	struct out *out = ctx->out,
		   inner = { .writer = { .file = out->writer.file, .pretty = out->writer.pretty },
			     .json = out->json,
			     .human = out->human,
			     .as_bpftool = out->as_bpftool };
	auto_free char *text = NULL;
	size_t size;
	int ret;

	if (out->json)
		inner.writer.file = must(open_memstream(&text, &size));
	ret = run_line(words, &inner, ctx);
	if (ret < 0)
		at_line(input, ctx->err, ret);
	if (ret < 0 && strstr(ctx->err->message, "\u00a0"))
		error_hint(
			ctx->err,
			"the line contains a no-break space, as text copied from a web page can; replace it with a plain space");
	out_end_document(&inner, ret < 0 ? ctx->err : NULL);
	stdout_restore();
	if (!out->json)
		return ret;
	fclose(inner.writer.file);
	out_object(out, NULL);
	out_array(out, "command");
	for (size_t i = 1; i < words->len; i++)
		out_string(out, "", NULL, words->at[i]);
	out_end(out);
	put_output(json_write_key(&out->writer, "output"), text, inner.lines);
	out_end(out);
	return ret;
}

static int run(const void *parsed, const struct context *ctx)
{
	const struct args *args = parsed;
	cleanup(text_reader_close) struct text_reader input = {};
	uint64_t count = 0;
	struct cpus cpus;
	int ret = text_reader_open(&input, args->path, ctx->err);

	if (ret || ctx->nesting == MAX_NESTING)
		return ret ?: fail(ctx->err, -ELOOP, "batches nest over %d deep", MAX_NESTING);
	sched_getaffinity(0, sizeof(cpus.sets), cpus.sets);
	out_array(ctx->out, NULL);
	while (!ret) {
		cleanup(strings_done) struct strings words = {};

		ret = read_command(&input, &words, ctx->err);
		if (ret <= 0)
			break;
		count += words.len > 1;
		ret = words.len > 1 ? run_command(&words, &input, ctx) : 0;
		if (ret >= 0 && !ctx->out->json)
			ret = out_flush(ctx->out, ctx->err) ?: ret;
		if (!ret && signals_take())
			ret = at_line(&input, ctx->err,
				      fail(ctx->err, -EINTR, "a signal ended the batch"));
		else if (ret > 0)
			log_warning("%s line %zu: the status %d ends the batch", input.name,
				    input.line, ret);
		else if (ret < 0)
			out_end(ctx->out);
		/* Restore the CPU affinity, because "prog bench" binds the process to one CPU. */
		sched_setaffinity(0, sizeof(cpus.sets), cpus.sets);
	}
	if (ret >= 0)
		out_end(ctx->out);
	if (!ret)
		out_text(ctx->out, "processed %llu commands\n", (unsigned long long)count);
	return ret;
}

static const struct param params[] = {
	PARAM("file", param_path, path, REQUIRED | SHORTENS,
	      "a command on each line; - is standard input"),
	{},
};

const struct command cmd_batch = {
	.summary = "Run the commands in a file, until one fails",
	.details =
		"Quoting works as in a shell, and # starts a comment. A backslash at the end of\n"
		"a line continues the command on the next line.\n",
	.params = params,
	.args_size = sizeof(struct args),
	.run = run,
	.examples = "bpfgauge batch file setup.txt",
};
