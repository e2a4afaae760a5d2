#include "maps/text_reader.h"

#include <fcntl.h>

#include "base/alloc.h"
#include "base/input.h"
#include "base/json_reader.h"
#include "base/text.h"

#define FIRST_SIZE (256 << 10)

/* A snapshot's header takes two levels of JSON for each level of a type. */
#define MAX_DEPTH (2 * JSON_READER_MAX_DEPTH + 4)

static int fail_too_long(struct error *err)
{
	return fail(err, -E2BIG, "it is longer than the limit of %d MiB",
		    TEXT_READER_MAX_RECORD >> 20);
}

/* Appends input after the unread data, and a NUL after that. Returns the number of bytes read. */
static int refill(struct text_reader *input, struct error *err)
{
	size_t unread = input->end - input->start;
	int got, status;

	if (input->at_end)
		return 0;
	if (unread > TEXT_READER_MAX_RECORD)
		return at_line(input, err, fail_too_long(err));
	memmove(input->buffer, input->buffer + input->start, unread);
	if (unread == input->size) {
		input->size += unread < TEXT_READER_MAX_RECORD ? unread : FIRST_SIZE;
		input->buffer = must(realloc(input->buffer, input->size + 1));
	}
	got = gzread(input->file, input->buffer + unread, input->size - unread);
	gzerror(input->file, &status);
	if (status == Z_ERRNO)
		return fail_sys(err, -errno, "cannot read %s", input->name);
	if (status != Z_OK)
		return fail(err, -EINVAL, "%s is compressed, and %s", input->name,
			    status == Z_BUF_ERROR ? "was cut short" : "damaged");
	input->start = 0;
	input->end = unread + got;
	input->buffer[input->end] = '\0';
	input->at_end = !got;
	return got;
}

int text_reader_open(struct text_reader *input, const char *path, struct error *err)
{
	bool standard = streq(path, "-");
	int fd = streq(input_path(path), "-") ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) :
						open(input_path(path), O_RDONLY | O_CLOEXEC);
	int ret;

	if (fd < 0)
		return fail_sys(err, -errno, "cannot open %s", path);
	*input = (struct text_reader){
		.file = must(gzdopen(fd, "r")),
		.name = standard ? "standard input" : path,
		.buffer = xcalloc(1, FIRST_SIZE + 1),
		.size = FIRST_SIZE,
		.next_line = 1,
	};
	ret = refill(input, err);
	if (ret < 0)
		return ret;
	if (memchr(input->buffer, '\0', input->end < 8 ? input->end : 8))
		return hint(err, fail(err, -EINVAL, "%s is UTF-16, or is not text", input->name),
			    "save it as UTF-8");
	input->start = text_after_bom(input->buffer) - input->buffer;
	return 0;
}

void text_reader_close(struct text_reader *input)
{
	if (input->file)
		gzclose(take_ptr(input->file));
	free(take_ptr(input->buffer));
}

int text_reader_line(struct text_reader *input, char **line, struct error *err)
{
	size_t length = 0;
	char *text;
	int ret = 0;

	input->line = input->next_line++;
	/* Keep two characters of lookahead, so that a CR LF pair is never split. */
	do {
		text = input->buffer + input->start;
		length += strcspn(text + length, "\r\n");
	} while (input->start + length + 2 > input->end && (ret = refill(input, err)) > 0);
	if (ret < 0)
		return ret;
	text = input->buffer + input->start;
	if (input->start == input->end)
		return 0;
	if (!text[length] && input->start + length < input->end)
		return at_line(input, err,
			       fail(err, -EINVAL, "it holds a NUL byte, and so is not text"));
	input->start += length + (text[length] != '\0') + starts_with(text + length, "\r\n");
	text[length] = '\0';
	*line = text;
	return 1;
}

/* Skips whitespace and array punctuation between objects. Returns 1 at the next object. */
static int find_object(struct text_reader *input, struct error *err)
{
	for (;; input->start++) {
		int ret = input->start < input->end ? 1 : refill(input, err);
		char c = input->buffer[input->start];

		input->line = input->next_line;
		if (ret <= 0 || c == '{')
			return ret < 0 ? ret : ret > 0;
		input->next_line += c == '\n';
		input->had_array |= c == '[';
		if (c == (input->in_array ? ']' : '['))
			input->in_array = !input->in_array;
		else if (c != ' ' && c != '\t' && c != '\r' && c != '\n' &&
			 !(c == ',' && input->in_array))
			return at_line(input, err,
				       fail(err, -EINVAL, "expected a JSON object, not '%.*s'",
					    (int)strnlen(input->buffer + input->start, 20),
					    input->buffer + input->start));
	}
}

struct nesting {
	size_t length, depth;
	bool in_string;
};

/* Advances through the buffered data until the object ends or nests too deeply. */
static void follow_nesting(struct text_reader *input, struct nesting *nesting)
{
	static const bool matters[256] = {
		['"'] = 1, ['\\'] = 1, ['{'] = 1, ['}'] = 1, ['['] = 1, [']'] = 1, ['\n'] = 1
	};
	const unsigned char *start = (unsigned char *)input->buffer + input->start;
	const unsigned char *at = start + nesting->length, *end = start + input->end - input->start;
	bool in_string = nesting->in_string;
	size_t depth = nesting->depth;

	for (; at < end && depth && depth <= MAX_DEPTH; at++) {
		if (!matters[*at])
			continue;
		if (*at == '"')
			in_string = !in_string;
		else if (*at == '\n')
			input->next_line++;
		else if (in_string)
			at += *at == '\\';
		else if (*at != '\\')
			depth += *at == '{' || *at == '[' ? 1 : -1;
	}
	*nesting = (struct nesting){ .length = at - start, .depth = depth, .in_string = in_string };
}

int text_reader_object(struct text_reader *input, const char **text, size_t *size,
		       struct error *err)
{
	struct nesting nesting = { .length = 1, .depth = 1 };
	int ret = find_object(input, err);

	if (ret <= 0)
		return ret || !input->in_array ?
			       ret :
			       fail(err, -EINVAL, "%s was cut short: its array does not end",
				    input->name);
	for (follow_nesting(input, &nesting); nesting.depth; follow_nesting(input, &nesting)) {
		if (nesting.depth > MAX_DEPTH)
			return at_line(input, err,
				       fail(err, -E2BIG,
					    "the JSON nests deeper than the limit of %d",
					    JSON_READER_MAX_DEPTH));
		ret = refill(input, err);
		if (ret < 0)
			return ret;
		if (!ret)
			return at_line(
				input, err,
				fail(err, -EINVAL,
				     "the object that starts here does not end: the file was cut short, or a bracket or quote is missing"));
	}
	if (nesting.length > TEXT_READER_MAX_RECORD)
		return at_line(input, err, fail_too_long(err));
	*text = input->buffer + input->start;
	*size = nesting.length;
	input->start += nesting.length;
	return 1;
}

const char *text_reader_peek_line(const struct text_reader *input, size_t *length)
{
	const char *line = input->buffer + input->start + 1, *end;

	if (input->start == input->end || line[-1] != '\n' ||
	    !(end = memchr(line, '\n', input->end - input->start - 1)))
		return NULL;
	*length = end - line;
	return line;
}

void text_reader_skip_line(struct text_reader *input, size_t length)
{
	input->start += 1 + length;
	input->line = ++input->next_line;
}
