/* pprof's format: a Profile message of profile.proto, compressed with gzip. */
#include <zlib.h>

#include "base/clock.h"
#include "base/text.h"
#include "hotspots/output.h"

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

/* Leaves INNER empty, for the next. */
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

/* Each call is a location and a function, with its number plus 1 as their id. pprof merges them. */
static void put_call(struct encoder *encoder, const struct hotspots *hotspots, uint32_t number)
{
	struct frame_source source =
		hotspots_frame_source(hotspots, &hotspots_call(hotspots, number)->frame);
	const struct call_count *count = &hotspots->counts.at[number];
	auto_vec struct message outer = {}, inner = {};
	const struct image *program = NULL;

	put_number(&outer, FUNCTION_ID, number + 1);
	put_number(&outer, FUNCTION_NAME, add_string(encoder, source.func));
	put_number(&outer, FUNCTION_FILE, source.line ? add_string(encoder, source.line->file) : 0);
	put_message(&encoder->profile, PROFILE_FUNCTION, &outer);

	put_number(&outer, LOCATION_ID, number + 1);
	put_number(&outer, LOCATION_MAPPING, 1);
	put_number(&inner, LINE_FUNCTION, number + 1);
	put_number(&inner, LINE_NUMBER, source.line ? source.line->number : 0);
	put_message(&outer, LOCATION_LINE, &inner);
	put_message(&encoder->profile, PROFILE_LOCATION, &outer);
	if (!count->samples)
		return;

	for (uint32_t call = number; call != NONE; call = hotspots_call(hotspots, call)->caller) {
		put_number(&outer, SAMPLE_LOCATION, call + 1);
		program = hotspots_frame_source(hotspots, &hotspots_call(hotspots, call)->frame)
				  .image;
	}
	put_number(&outer, SAMPLE_VALUE, count->samples);
	put_number(&outer, SAMPLE_VALUE, count->weight);
	put_number(&inner, LABEL_KEY, add_string(encoder, "program"));
	put_number(&inner, LABEL_TEXT, program ? add_string(encoder, program->name) : 0);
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

void write_pprof(FILE *file, const struct hotspots *hotspots, enum hot_by by)
{
	bool is_time = strstr(hotspots->event, "clock") || streq(hotspots->event, "time");
	auto_free char *caveat = hotspots_caveat(hotspots);
	auto_vec struct message mapping = {};
	struct encoder encoder = {};

	add_string(&encoder, "");
	put_sample_type(&encoder, "samples", "count");
	put_sample_type(&encoder, hotspots->event, is_time ? "nanoseconds" : "count");
	put_number(&mapping, MAPPING_ID, 1);
	put_number(&mapping, MAPPING_FILE, add_string(&encoder, "[bpf]"));
	for (unsigned int has = MAPPING_HAS_FUNCTIONS; has <= MAPPING_HAS_LINES; has++)
		put_number(&mapping, has, true);
	put_message(&encoder.profile, PROFILE_MAPPING, &mapping);
	for (uint32_t number = 0; number < hotspots->counts.len; number++)
		put_call(&encoder, hotspots, number);
	put_number(&encoder.profile, PROFILE_DURATION, hotspots->ended - hotspots->began);
	if (caveat)
		put_number(&encoder.profile, PROFILE_COMMENT, add_string(&encoder, caveat));
	put_compressed(file, &encoder.profile);
	vec_done(&encoder.profile);
}
