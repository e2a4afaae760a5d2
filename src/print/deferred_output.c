#include "print/deferred_output.h"

void deferred_output_start(struct deferred_output *deferred, struct out *out)
{
	json_write_flush(&out->writer);
	*deferred = (struct deferred_output){ .out = out, .destination = out->writer.file };
	out->writer.file = must(open_memstream(&deferred->text, &deferred->size));
}

void deferred_output_leave_gap(struct deferred_output *deferred, uint32_t id)
{
	struct json_writer *writer = &deferred->out->writer;

	json_write_flush(writer);
	*vec_add(&deferred->gaps) =
		(struct gap){ .offset = ftell(writer->file), .depth = writer->depth, .id = id };
}

void deferred_output_finish(struct deferred_output *deferred,
			    void (*fill)(struct out *out, uint32_t id, void *context),
			    void *context)
{
	struct json_writer *writer = &deferred->out->writer;
	struct out filling = { .writer = { .file = deferred->destination,
					   .pretty = writer->pretty,
					   .after_value = true },
			       .json = deferred->out->json };
	size_t done = 0;

	json_write_flush(writer);
	/* A write to a memory stream fails only when memory runs out. */
	must(ferror(writer->file) ? NULL : writer->file);
	must(fclose(writer->file) ? NULL : deferred->text);
	writer->file = deferred->destination;
	vec_each(gap, &deferred->gaps) {
		fwrite(deferred->text + done, 1, gap->offset - done, writer->file);
		done = gap->offset;
		filling.writer.depth = gap->depth;
		fill(&filling, gap->id, context);
		json_write_flush(&filling.writer);
	}
	fwrite(deferred->text + done, 1, deferred->size - done, writer->file);
	free(deferred->text);
	vec_done(&deferred->gaps);
}
