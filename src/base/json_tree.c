#include "base/json_tree.h"

#include "base/number.h"

/* Above this, a double cannot hold every whole number. */
#define LARGEST_EXACT 0x1p53

bool json_member_u64(struct json_object *object, const char *key, uint64_t max, uint64_t *value)
{
	struct json_object *member = json_object_object_get(object, key);
	double number = -1;

	if (json_object_is_type(member, json_type_string) &&
	    parse_decimal(json_object_get_string(member), "", &number))
		return false;
	if (json_object_is_type(member, json_type_int) ||
	    json_object_is_type(member, json_type_double))
		number = json_object_get_double(member);
	if (!(number >= 0 && number <= LARGEST_EXACT))
		return false;
	*value = (uint64_t)number;
	return (double)*value == number && *value <= max;
}

const char *json_member_text(struct json_object *object, const char *key)
{
	struct json_object *member = json_object_object_get(object, key);

	return json_object_is_type(member, json_type_string) ? json_object_get_string(member) : "";
}

int json_check_version(struct json_object *object, unsigned int supported, struct error *err)
{
	uint64_t version;

	if (!json_member_u64(object, "version", UINT32_MAX, &version) || !version)
		return hint(
			err,
			fail(err, -EINVAL,
			     "its \"version\" is %.40s, which is not a version number",
			     json_object_to_json_string(json_object_object_get(object, "version"))),
			"write \"version\": %u", supported);
	if (version == supported)
		return 0;
	return hint(err,
		    fail(err, -EINVAL, "its format version is %llu, and this bpfgauge reads %u",
			 (unsigned long long)version, supported),
		    "use a newer bpfgauge");
}
