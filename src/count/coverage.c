#include "count/coverage.h"

#include <sys/param.h>

#include "base/search.h"
#include "costs/source_walk.h"

void coverage_add(struct coverage *coverage, const struct linked_code *code,
		  const struct inlines *inlines, const uint64_t *each)
{
	struct source_walk walk = { .code = code, .inlines = inlines };

	while (source_walk_next(&walk))
		if (walk.line && walk.line->number)
			*vec_add(coverage) =
				(struct covered_line){ .line = walk.line,
						       .count = each[walk.at],
						       .func = &code->funcs.at[walk.func],
						       .inlined = walk.inlined };
}

static int by_line(const void *a, const void *b)
{
	const struct covered_line *x = a, *y = b;

	return strcmp(x->line->file, y->line->file) ?: COMPARE(x->line->number, y->line->number);
}

static int by_copy(const void *a, const void *b)
{
	const struct covered_line *x = a, *y = b;

	return by_line(a, b)					       ?:
		       COMPARE((uintptr_t)x->func, (uintptr_t)y->func) ?:
		       COMPARE((uintptr_t)x->inlined, (uintptr_t)y->inlined);
}

static void merge(struct coverage *coverage, int (*compare)(const void *, const void *), bool adds)
{
	size_t kept = 0;

	vec_each(each, coverage) {
		struct covered_line *last = kept ? &coverage->at[kept - 1] : NULL;

		if (last && !compare(last, each))
			last->count =
				adds ? last->count + each->count : MAX(last->count, each->count);
		else
			coverage->at[kept++] = *each;
	}
	coverage->len = kept;
}

void coverage_finish(struct coverage *coverage)
{
	vec_sort(coverage, by_copy);
	merge(coverage, by_copy, false);
	merge(coverage, by_line, true);
}

size_t coverage_lines_run(const struct coverage *coverage)
{
	size_t count = 0;

	vec_each(each, coverage)
		count += each->count > 0;
	return count;
}

/* The index after the last line that is in the same file as the line at FIRST. */
static size_t end_of_file(const struct coverage *coverage, size_t first)
{
	size_t end = first;

	while (end < coverage->len &&
	       streq(coverage->at[end].line->file, coverage->at[first].line->file))
		end++;
	return end;
}

void coverage_write_lcov(const struct coverage *coverage, FILE *file)
{
	for (size_t first = 0, end; first < coverage->len; first = end) {
		size_t hit = 0;

		end = end_of_file(coverage, first);
		fputs("TN:\nSF:", file);
		text_put_safely(file, coverage->at[first].line->file, "");
		fputc('\n', file);
		for (const struct covered_line *each = &coverage->at[first];
		     each < &coverage->at[end]; each++) {
			fprintf(file, "DA:%u,%llu\n", each->line->number,
				(unsigned long long)each->count);
			hit += each->count > 0;
		}
		fprintf(file, "LF:%zu\nLH:%zu\nend_of_record\n", end - first, hit);
	}
}

char *coverage_never_run(const struct coverage *coverage)
{
	const struct covered_line *lines = coverage->at;
	char *text;
	size_t size;
	FILE *file = must(open_memstream(&text, &size));

	for (size_t first = 0, end; first < coverage->len; first = end) {
		bool named = false;

		end = end_of_file(coverage, first);
		for (size_t at = first; at < end; at++) {
			size_t from = at;

			if (lines[at].count)
				continue;
			while (at + 1 < end && !lines[at + 1].count)
				at++;
			if (!named)
				fprintf(file, "%s%s", ftell(file) ? " " : "",
					basename(lines[at].line->file));
			fprintf(file, "%c%u", named ? ',' : ':', lines[from].line->number);
			if (at > from)
				fprintf(file, "-%u", lines[at].line->number);
			named = true;
		}
	}
	fclose(file);
	return must(text);
}
