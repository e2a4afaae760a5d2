/* Numbers, text and the JSON writer. */
#include "tests/unit/unit.h"

#include <json-c/json.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/json_writer.h"
#include "base/number.h"
#include "base/text.h"

static void durations(void **state)
{
	static const char *const bad[] = {
		"", ".", "-1", "1e3", "0x10", " 1", "1 s", "1.2.3", "inf"
	};
	uint64_t ns;

	assert_true(!parse_duration("5", &ns) && ns == 5000000000);
	assert_true(!parse_duration("0.5", &ns) && ns == 500000000);
	assert_true(!parse_duration("500ms", &ns) && ns == 500000000);
	assert_true(!parse_duration("2m", &ns) && ns == 120000000000);
	assert_int_equal(parse_duration("0", &ns), -ERANGE);
	assert_int_equal(parse_duration("99999999999999", &ns), -ERANGE);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_int_equal(parse_duration(bad[i], &ns), -EINVAL);
}

static void numbers_are_never_cut(void **state)
{
	uint64_t value;

	assert_true(!parse_u64("0xffffffff", 0, UINT32_MAX, &value) && value == UINT32_MAX);
	assert_int_equal(parse_u64("4294967297", 0, UINT32_MAX, &value), -ERANGE);
	assert_int_equal(parse_u64("18446744073709551616", 0, UINT64_MAX, &value), -ERANGE);
	assert_int_equal(parse_u64("-1", 0, UINT64_MAX, &value), -EINVAL);
	assert_int_equal(parse_u64("abc", 0, UINT64_MAX, &value), -EINVAL);
	assert_int_equal(parse_u64("", 0, UINT64_MAX, &value), -EINVAL);
}

static void only_the_nearest_names_are_suggested(void **state)
{
	static const char *const names[] = { "firewalls2", "firewall", "filter", "firewall",
					     "Firewal1" };
	struct near_names near = { .word = "firewal" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		near_names_consider(&near, names[i]);
	assert_string_equal(near.list, "firewall, Firewal1");
}

static void a_log_is_cut_to_its_last_lines(void **state)
{
	struct error err;

	error_keep_tail(&err, "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12\n13\n14\n\n");
	assert_string_equal(err.detail, "3\n4\n5\n6\n7\n8\n9\n10\n11\n12\n13\n14");
}

/* json-c is the judge. */
static void any_bytes_make_a_valid_json_string(void **state)
{
	unsigned int seed = 1;

	for (int round = 0; round < 20000; round++) {
		struct json_tokener *reader = json_tokener_new();
		auto_free char *text = NULL;
		struct json_object *parsed;
		bool ascii = round % 2;
		char bytes[6];
		size_t size;
		struct json_writer writer = { .file = open_memstream(&text, &size) };

		for (size_t i = 0; i < sizeof(bytes); i++)
			bytes[i] = (char)(rand_r(&seed) % (ascii ? 128 : 256));
		json_write_string_n(&writer, bytes, sizeof(bytes));
		fclose(writer.file);
		json_tokener_set_flags(reader, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
		parsed = json_tokener_parse_ex(reader, text, (int)size + 1);
		assert_non_null(parsed);
		assert_null(strchr(text, '\033'));
		if (ascii)
			assert_memory_equal(json_object_get_string(parsed), bytes, sizeof(bytes));
		json_object_put(parsed);
		json_tokener_free(reader);
	}
}

RUN_TESTS(TEST(durations), TEST(numbers_are_never_cut), TEST(only_the_nearest_names_are_suggested),
	  TEST(a_log_is_cut_to_its_last_lines), TEST(any_bytes_make_a_valid_json_string))
