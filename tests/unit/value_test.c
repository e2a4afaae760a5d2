/* What we print reads back as the same bytes, over generated types and bytes. */
#include "tests/unit/unit.h"

#include "base/text.h"
#include "kernel/btf.h"
#include "value/encode_words.h"
#include "value/layout_btf.h"
#include "value/layout_json.h"
#include "value/readable.h"

#define TYPES 1500
#define SAMPLES 24

struct generator {
	struct btf *btf;
	unsigned int seed;
	int names;
};

static int below(struct generator *g, int limit)
{
	return rand_r(&g->seed) % limit;
}

static int any_integer(struct generator *g)
{
	int size = 1 << below(g, 5);

	return btf__add_int(g->btf, "n", size, below(g, 2) ? BTF_INT_SIGNED : 0);
}

static int any_enum(struct generator *g)
{
	bool wide = below(g, 2), is_signed = below(g, 2);
	int id = wide ? btf__add_enum64(g->btf, "e", 8, is_signed) : btf__add_enum(g->btf, "e", 4);

	for (int i = 0; i < 3; i++) {
		char name[] = { (char)('A' + i), 0 };

		if (wide)
			btf__add_enum64_value(g->btf, name, i ? (uint64_t)i : UINT64_MAX);
		else
			btf__add_enum_value(g->btf, name, i - is_signed);
	}
	return id;
}

static int any_type(struct generator *g, int depth);

static int any_composite(struct generator *g, int depth)
{
	static const char *const names[] = { "count", "saddr", "dst_mac", "name" };
	int count = 1 + below(g, 4), types[4], bits[4], offsets[4], end = 0, id;
	bool is_union = below(g, 4) == 0;

	for (int i = 0; i < count; i++) {
		int width;

		types[i] = below(g, 4) ? any_type(g, depth + 1) : any_integer(g);
		width = 8 * (int)btf__resolve_size(g->btf, types[i]);
		bits[i] = btf_is_int(btf__type_by_id(g->btf, types[i])) && below(g, 2) ?
				  1 + below(g, width) :
				  0;
		offsets[i] = is_union ? 0 : bits[i] ? end : (end + 7 + 8 * !below(g, 6)) / 8 * 8;
		end = end > offsets[i] + (bits[i] ?: width) ? end : offsets[i] + (bits[i] ?: width);
	}
	id = (is_union ? btf__add_union : btf__add_struct)(g->btf, NULL, (end + 7) / 8);
	for (int i = 0; i < count; i++) {
		bool anonymous = btf_is_composite(btf__type_by_id(g->btf, types[i])) && below(g, 2);
		auto_free char *name = xasprintf("%s_%d", names[below(g, 4)], g->names++);

		assert_int_equal(btf__add_field(g->btf, anonymous ? NULL : name, types[i],
						offsets[i], bits[i]),
				 0);
	}
	return id;
}

static int any_type(struct generator *g, int depth)
{
	static const int lengths[] = { 1, 2, 4, 6, 16 };
	int index = btf__add_int(g->btf, "int", 4, 0), size = 2 << below(g, 3), element;

	switch (below(g, depth < 3 ? 12 : 7)) {
	case 0:
		return btf__add_int(g->btf, "_Bool", 1, BTF_INT_BOOL);
	case 1:
		return any_enum(g);
	case 2:
		return btf__add_float(g->btf, "f", 4 << below(g, 2));
	case 3:
		element = btf__add_int(g->btf, "n", size, 0);
		return btf__add_typedef(g->btf,
					size == 2 ? "__be16" :
					size == 4 ? "__be32" :
						    "__be64",
					element);
	case 4:
		element = btf__add_int(g->btf, below(g, 2) ? "char" : "unsigned char", 1,
				       below(g, 2));
		return btf__add_array(g->btf, index, element, lengths[below(g, 5)]);
	case 5:
		return btf__add_ptr(g->btf, index);
	case 6:
		return any_integer(g);
	case 7:
		element = any_type(g, depth + 1);
		return btf__add_array(g->btf, index, element, lengths[below(g, 3)]);
	default:
		return any_composite(g, depth);
	}
}

/* Mostly bytes that have a readable form, since the others take the easy way. */
static void any_bytes(struct generator *g, const struct layout *layout, unsigned char *bytes)
{
	static const unsigned char usual[] = {
		0, 0, 1, 'a', '7', '"', 0xff, 0x80, 0x7f, 0xc3, 0xa9
	};
	int choices = 1 + below(g, sizeof(usual) + 1);
	bool clean = below(g, 8);

	for (size_t i = 0; i < layout->size; i++) {
		bytes[i] = choices > (int)sizeof(usual) ? below(g, 256) : usual[below(g, choices)];
		if (clean && layout->padding)
			bytes[i] &= ~layout->padding[i];
	}
}

static char *printed(const struct layout *layout, const unsigned char *bytes)
{
	char *text;
	size_t size;
	struct json_writer writer = { .file = open_memstream(&text, &size) };

	if (bytes)
		readable_put(&writer, &(struct datum){ .layout = layout, .bytes = bytes });
	else
		layout_to_json(&writer, layout);
	fclose(writer.file);
	return text;
}

static void assert_reads_back(const struct layout *layout, char *text, const unsigned char *bytes)
{
	auto_free unsigned char *old = memset(xcalloc(1, layout->size), 0x5a, layout->size);
	cleanup(patch_done) struct patch patch = {};
	struct error err;

	patch_init(&patch, layout);
	patch.from_file = true;
	if (encode_words(&patch, &text, 1, &err) != 1)
		print_error("%s: %s\n", text, err.message);
	patch_apply(&patch, old);
	assert_memory_equal(old, bytes, layout->size);
}

static void the_readable_form_reads_back(void **state)
{
	struct generator g = { .seed = 20260101 };
	size_t readable = 0;

	for (int round = 0; round < TYPES; round++) {
		auto_btf struct btf *btf = g.btf = btf__new_empty();
		cleanup(layout_done) struct layout layout = {}, from_header = {};
		auto_free unsigned char *bytes = NULL;
		auto_free char *header = NULL;
		struct json_object *json;
		struct error err;

		layout_from_btf(&layout, btf, any_type(&g, 0));
		header = printed(&layout, NULL);
		json = json_tokener_parse(header);
		assert_int_equal(layout_from_json(&from_header, json, &err), 0);
		assert_true(types_equal(layout.type, from_header.type));
		json_object_put(json);
		bytes = xcalloc(1, layout.size);
		for (int sample = 0; sample < SAMPLES; sample++) {
			auto_free char *text = NULL;

			any_bytes(&g, &layout, bytes);
			text = printed(&layout, bytes);
			readable += !starts_with(text, "[\"0x");
			assert_reads_back(&layout, text, bytes);
			assert_reads_back(&from_header, text, bytes);
		}
	}
	assert_true(readable > TYPES * SAMPLES * 3 / 4);
}

/* clang 14 cannot emit these, so they are built here. */
static void wide_enums_have_the_right_name_and_sign(void **state)
{
	static const struct {
		bool is_signed;
		uint64_t value;
		const char *text;
	} cases[] = {
		{ .is_signed = false, .value = UINT64_C(1) << 32, .text = "\"HIGH\"" },
		{ .is_signed = false, .value = 0, .text = "0" },
		{ .is_signed = true, .value = -2, .text = "-2" },
		{ .is_signed = false, .value = -2, .text = "\"18446744073709551614\"" },
		{ .is_signed = true, .value = -1, .text = "\"ALL\"" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		auto_btf struct btf *btf = btf__new_empty();
		cleanup(layout_done) struct layout layout = {};
		int id = btf__add_enum64(btf, "wide", 8, cases[i].is_signed);
		auto_free char *text = NULL;

		btf__add_enum64_value(btf, "HIGH", UINT64_C(1) << 32);
		btf__add_enum64_value(btf, "ALL", UINT64_MAX);
		layout_from_btf(&layout, btf, id);
		text = printed(&layout, (const unsigned char *)&cases[i].value);
		assert_string_equal(text, cases[i].text);
	}
}

static void a_bitfield_cannot_be_an_address(void **state)
{
	cleanup(json_object_putp) struct json_object *json = json_tokener_parse(
		"{\"kind\":\"struct\",\"size\":1,\"fields\":[{\"name\":\"a\",\"bit_offset\":0,"
		"\"bits\":8,\"kind\":\"int\",\"size\":16,\"form\":\"address\"}]}");
	cleanup(layout_done) struct layout layout = {};
	struct error err;

	assert_non_null(json);
	assert_int_equal(layout_from_json(&layout, json, &err), -EINVAL);
}

RUN_TESTS(TEST(the_readable_form_reads_back), TEST(a_bitfield_cannot_be_an_address),
	  TEST(wide_enums_have_the_right_name_and_sign))
