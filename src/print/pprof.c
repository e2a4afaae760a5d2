/* pprof's format: a Profile message of profile.proto, compressed with gzip. */
#include <zlib.h>

#include "print/call_tree.h"

/* The field numbers of each message. */
enum {
	PROFILE_SAMPLE_TYPE = 1,
	PROFILE_SAMPLE,
	PROFILE_MAPPING,
	PROFILE_LOCATION,
	PROFILE_FUNCTION,
	PROFILE_STRING,
	PROFILE_DURATION = 10,
	PROFILE_COMMENT = 13
};
enum {
	TYPE_NAME = 1,
	TYPE_UNIT
};
enum {
	SAMPLE_LOCATION = 1,
	SAMPLE_VALUE,
	SAMPLE_LABEL
};
enum {
	LABEL_KEY = 1,
	LABEL_TEXT
};
enum {
	MAPPING_ID = 1,
	MAPPING_FILE = 5,
	MAPPING_HAS_FUNCTIONS = 7,
	MAPPING_HAS_FILES,
	MAPPING_HAS_LINES
};
enum {
	LOCATION_ID = 1,
	LOCATION_MAPPING,
	LOCATION_LINE = 4
};
enum {
	LINE_FUNCTION = 1,
	LINE_NUMBER
};
enum {
	FUNCTION_ID = 1,
	FUNCTION_NAME,
	FUNCTION_FILE = 4
};

struct message {
	unsigned char *at;
	size_t len, cap;
};

struct encoder {
	struct message profile;
	uint64_t n_strings;
};

static void put_varint(struct message *message, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		*vec_add(message) = value | 0x80;
	*vec_add(message) = value;
}

static void put_number(struct message *message, unsigned int field, uint64_t value)
{
	put_varint(message, field << 3);
	put_varint(message, value);
}

static void put_bytes(struct message *message, unsigned int field, const void *bytes, size_t size)
{
	put_varint(message, field << 3 | 2);
	put_varint(message, size);
	memcpy(vec_add_many(message, size), bytes, size);
}

/* Appends INNER as a field of MESSAGE, and empties INNER so that it can be reused. */
static void put_message(struct message *message, unsigned int field, struct message *inner)
{
	put_bytes(message, field, inner->at, inner->len);
	inner->len = 0;
}

/* Adds TEXT to the profile's table, and returns its index. */
static uint64_t add_string(struct encoder *encoder, const char *text)
{
	auto_free char *safe = text_safe(text);

	put_bytes(&encoder->profile, PROFILE_STRING, safe, strlen(safe));
	return encoder->n_strings++;
}

static void put_sample_type(struct encoder *encoder, const char *name, const char *unit)
{
	auto_vec struct message type = {};

	put_number(&type, TYPE_NAME, add_string(encoder, name));
	put_number(&type, TYPE_UNIT, add_string(encoder, unit));
	put_message(&encoder->profile, PROFILE_SAMPLE_TYPE, &type);
}

/*
 * Each node is a location and a function, with its index as their id, and pprof merges them. A line
 * takes the place of the function that it is in.
 */
static void put_call(struct encoder *encoder, const struct call_tree *tree, size_t index)
{
	const struct call_node *nodes = tree->nodes.at, *node = &nodes[index];
	const struct call_node *function =
		node->label.kind == CALL_LINE ? &nodes[node->parent] : node;
	auto_vec struct message outer = {}, inner = {};
	const char *program = "";

	put_number(&outer, FUNCTION_ID, index);
	put_number(&outer, FUNCTION_NAME, add_string(encoder, function->label.name));
	put_number(&outer, FUNCTION_FILE,
		   node->label.file ? add_string(encoder, node->label.file) : 0);
	put_message(&encoder->profile, PROFILE_FUNCTION, &outer);

	put_number(&outer, LOCATION_ID, index);
	put_number(&outer, LOCATION_MAPPING, 1);
	put_number(&inner, LINE_FUNCTION, index);
	put_number(&inner, LINE_NUMBER, node->label.line);
	put_message(&outer, LOCATION_LINE, &inner);
	put_message(&encoder->profile, PROFILE_LOCATION, &outer);
	if (!node->own.samples)
		return;

	for (size_t at = index; at != CALL_TREE_ROOT; at = nodes[at].parent) {
		put_number(&outer, SAMPLE_LOCATION, at);
		if (nodes[at].label.kind == CALL_LINE)
			at = nodes[at].parent;
		program = nodes[at].label.name;
	}
	if (!tree->exact)
		put_number(&outer, SAMPLE_VALUE, node->own.samples);
	put_number(&outer, SAMPLE_VALUE, node->own.weight);
	put_number(&inner, LABEL_KEY, add_string(encoder, "program"));
	put_number(&inner, LABEL_TEXT, add_string(encoder, program));
	put_message(&outer, SAMPLE_LABEL, &inner);
	put_message(&encoder->profile, PROFILE_SAMPLE, &outer);
}

static void put_compressed(FILE *file, const struct message *message)
{
	z_stream stream = { .next_in = message->at, .avail_in = message->len };
	auto_free unsigned char *bytes = NULL;

	/* The 16 asks for gzip's wrapping. Only a lack of memory can make this fail. */
	must(deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, 16 + MAX_WBITS, MAX_MEM_LEVEL,
			  Z_DEFAULT_STRATEGY) == Z_OK ?
		     &stream :
		     NULL);
	stream.avail_out = deflateBound(&stream, message->len);
	stream.next_out = bytes = xcalloc(1, stream.avail_out);
	deflate(&stream, Z_FINISH);
	fwrite(bytes, 1, stream.total_out, file);
	deflateEnd(&stream);
}

void call_tree_write_pprof(const struct call_tree *tree, FILE *file)
{
	auto_vec struct message mapping = {};
	struct encoder encoder = {};

	add_string(&encoder, "");
	if (!tree->exact)
		put_sample_type(&encoder, "samples", "count");
	put_sample_type(&encoder, tree->event, tree->weighs_time ? "nanoseconds" : "count");
	put_number(&mapping, MAPPING_ID, 1);
	put_number(&mapping, MAPPING_FILE, add_string(&encoder, "[bpf]"));
	for (unsigned int has = MAPPING_HAS_FUNCTIONS; has <= MAPPING_HAS_LINES; has++)
		put_number(&mapping, has, true);
	put_message(&encoder.profile, PROFILE_MAPPING, &mapping);
	for (size_t index = 1; index < tree->nodes.len; index++)
		put_call(&encoder, tree, index);
	put_number(&encoder.profile, PROFILE_DURATION, tree->duration);
	if (tree->caveat)
		put_number(&encoder.profile, PROFILE_COMMENT, add_string(&encoder, tree->caveat));
	put_compressed(file, &encoder.profile);
	vec_done(&encoder.profile);
}
