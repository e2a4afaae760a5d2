#include "print/deferred_output.h"

void draft_start(struct draft *draft, struct out *out)
{
	jw_flush(&out->jw);
	*draft = (struct draft){ out, out->jw.file };
	out->jw.file = must(open_memstream(&draft->text, &draft->size));
}

void draft_leave_gap(struct draft *draft, uint32_t id)
{
	struct jw *jw = &draft->out->jw;

	jw_flush(jw);
	*vec_add(&draft->gaps) = (struct gap){ ftell(jw->file), jw->depth, id };
}

void draft_finish(struct draft *draft, void (*fill)(struct out *out, uint32_t id, void *context),
		  void *context)
{
	struct jw *jw = &draft->out->jw;
	struct out filling = { { draft->destination, jw->pretty, .after_value = true },
			       draft->out->json };
	size_t done = 0;

	jw_flush(jw);
	/* A write to memory fails only for want of it. */
	must(ferror(jw->file) ? NULL : jw->file);
	must(fclose(jw->file) ? NULL : draft->text);
	jw->file = draft->destination;
	vec_each(gap, &draft->gaps) {
		fwrite(draft->text + done, 1, gap->offset - done, jw->file);
		done = gap->offset;
		filling.jw.depth = gap->depth;
		fill(&filling, gap->id, context);
		jw_flush(&filling.jw);
	}
	fwrite(draft->text + done, 1, draft->size - done, jw->file);
	free(draft->text);
	vec_free(&draft->gaps);
}
