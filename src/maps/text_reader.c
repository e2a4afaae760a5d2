#include "maps/text_reader.h"

#include <fcntl.h>

#include "base/alloc.h"
#include "base/input.h"
#include "base/json_reader.h"
#include "base/text.h"

#define FIRST_SIZE (256 << 10)

/* A snapshot's header takes two levels of JSON for each level of a type. */
#define MAX_DEPTH (2 * SCAN_MAX_DEPTH + 4)

static int fail_too_long(struct error *err)
{
	return fail(err, -E2BIG, "it is longer than the limit of %d MiB", SOURCE_MAX_RECORD >> 20);
}

/* Reads more behind what is unread, and returns how much. A NUL follows it. */
static int refill(struct source *source, struct error *err)
{
	size_t unread = source->end - source->start;
	int got, status;

	if (source->at_end)
		return 0;
	if (unread > SOURCE_MAX_RECORD)
		return at_line(source, err, fail_too_long(err));
	memmove(source->buffer, source->buffer + source->start, unread);
	if (unread == source->size) {
		source->size += unread < SOURCE_MAX_RECORD ? unread : FIRST_SIZE;
		source->buffer = must(realloc(source->buffer, source->size + 1));
	}
	got = gzread(source->file, source->buffer + unread, source->size - unread);
	gzerror(source->file, &status);
	if (status == Z_ERRNO)
		return fail_sys(err, -errno, "cannot read %s", source->name);
	if (status != Z_OK)
		return fail(err, -EINVAL, "%s is compressed, and %s", source->name,
			    status == Z_BUF_ERROR ? "was cut short" : "damaged");
	source->start = 0;
	source->end = unread + got;
	source->buffer[source->end] = '\0';
	source->at_end = !got;
	return got;
}

int source_open(struct source *source, const char *path, struct error *err)
{
	bool standard = streq(path, "-");
	int fd = streq(input_path(path), "-") ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) :
						open(input_path(path), O_RDONLY | O_CLOEXEC);
	int ret;

	if (fd < 0)
		return fail_sys(err, -errno, "cannot open %s", path);
	*source = (struct source){
		.file = must(gzdopen(fd, "r")),
		.name = standard ? "standard input" : path,
		.buffer = xcalloc(1, FIRST_SIZE + 1),
		.size = FIRST_SIZE,
		.next_line = 1,
	};
	ret = refill(source, err);
	if (ret < 0)
		return ret;
	if (memchr(source->buffer, '\0', source->end < 8 ? source->end : 8))
		return hint(err, fail(err, -EINVAL, "%s is UTF-16, or is not text", source->name),
			    "save it as UTF-8");
	if (starts_with(source->buffer, BYTE_ORDER_MARK))
		source->start = strlen(BYTE_ORDER_MARK);
	return 0;
}

void source_close(struct source *source)
{
	if (source->file)
		gzclose(take_ptr(source->file));
	free(take_ptr(source->buffer));
}

int source_line(struct source *source, char **line, struct error *err)
{
	size_t length = 0;
	char *text;
	int ret = 0;

	source->line = source->next_line++;
	/* Two characters more, to see the whole of a CR LF. */
	do {
		text = source->buffer + source->start;
		length += strcspn(text + length, "\r\n");
	} while (source->start + length + 2 > source->end && (ret = refill(source, err)) > 0);
	if (ret < 0)
		return ret;
	text = source->buffer + source->start;
	if (source->start == source->end)
		return 0;
	if (!text[length] && source->start + length < source->end)
		return at_line(source, err,
			       fail(err, -EINVAL, "it holds a NUL byte, and so is not text"));
	source->start += length + (text[length] != '\0') + starts_with(text + length, "\r\n");
	text[length] = '\0';
	*line = text;
	return 1;
}

/* Passes over what may stand between objects. Returns 1 at the next one. */
static int find_object(struct source *source, struct error *err)
{
	for (;; source->start++) {
		int ret = source->start < source->end ? 1 : refill(source, err);
		char c = source->buffer[source->start];

		source->line = source->next_line;
		if (ret <= 0 || c == '{')
			return ret < 0 ? ret : ret > 0;
		source->next_line += c == '\n';
		source->had_array |= c == '[';
		if (c == (source->in_array ? ']' : '['))
			source->in_array = !source->in_array;
		else if (c != ' ' && c != '\t' && c != '\r' && c != '\n' &&
			 !(c == ',' && source->in_array))
			return at_line(source, err,
				       fail(err, -EINVAL, "expected a JSON object, not '%.*s'",
					    (int)strnlen(source->buffer + source->start, 20),
					    source->buffer + source->start));
	}
}

struct nesting {
	size_t length, depth;
	bool in_string;
};

/* Reads on through what is buffered, until the object ends or nests too deep. */
static void follow_nesting(struct source *source, struct nesting *nesting)
{
	static const bool matters[256] = {
		['"'] = 1, ['\\'] = 1, ['{'] = 1, ['}'] = 1, ['['] = 1, [']'] = 1, ['\n'] = 1
	};
	const unsigned char *start = (unsigned char *)source->buffer + source->start;
	const unsigned char *at = start + nesting->length,
			    *end = start + source->end - source->start;
	bool in_string = nesting->in_string;
	size_t depth = nesting->depth;

	for (; at < end && depth && depth <= MAX_DEPTH; at++) {
		if (!matters[*at])
			continue;
		if (*at == '"')
			in_string = !in_string;
		else if (*at == '\n')
			source->next_line++;
		else if (in_string)
			at += *at == '\\';
		else if (*at != '\\')
			depth += *at == '{' || *at == '[' ? 1 : -1;
	}
	*nesting = (struct nesting){ at - start, depth, in_string };
}

int source_object(struct source *source, const char **text, size_t *size, struct error *err)
{
	struct nesting nesting = { 1, 1 };
	int ret = find_object(source, err);

	if (ret <= 0)
		return ret || !source->in_array ?
			       ret :
			       fail(err, -EINVAL, "%s was cut short: its array does not end",
				    source->name);
	for (follow_nesting(source, &nesting); nesting.depth; follow_nesting(source, &nesting)) {
		if (nesting.depth > MAX_DEPTH)
			return at_line(source, err,
				       fail(err, -E2BIG,
					    "the JSON nests deeper than the limit of %d",
					    SCAN_MAX_DEPTH));
		ret = refill(source, err);
		if (ret < 0)
			return ret;
		if (!ret)
			return at_line(
				source, err,
				fail(err, -EINVAL,
				     "the object that starts here does not end: the file was cut short, or a bracket or quote is missing"));
	}
	if (nesting.length > SOURCE_MAX_RECORD)
		return at_line(source, err, fail_too_long(err));
	*text = source->buffer + source->start;
	*size = nesting.length;
	source->start += nesting.length;
	return 1;
}
