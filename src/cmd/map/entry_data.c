#include "cmd/map/entry_data.h"

#include "cli/parser.h"
#include "maps/keys_file.h"
#include "value/encode_words.h"

static int encode(struct entry_data *data, struct patch *patch, const struct layout *layout,
		  const struct data_words *words, struct error *err)
{
	const char *left_over;
	int taken;

	patch_init(patch, layout);
	taken = encode_words(patch, words->at, words->count, err);
	if (taken < 0)
		return within(err, taken, patch == &data->key ? "key" : "value");
	if ((size_t)taken == words->count)
		return 0;
	left_over = words->at[taken];
	data->flags = data->takes_flags ? word_index(left_over, update_flag_words, SHORTENS) : -1;
	return data->flags < 0 ? fail_usage(err, "this command does not take '%s'", left_over) : 0;
}

/* The value is the id of the program or map that the words select. */
static int encode_object(struct entry_data *data, const struct typed_map *typed,
			 const struct data_words *words, struct error *err)
{
	struct parser parser = { .words = words->at, .count = words->count, .err = err };
	const struct object_kind *kind = map_value_kind(&typed->map);
	struct selector selector = {};
	struct identity identity;
	int ret = parser_selector(&parser, kind, &selector);

	data->object = ret ?: object_open_one(kind, &selector, err);
	if (data->object < 0)
		return data->object;
	ret = kind->identify(data->object, false, &identity);
	if (ret)
		return fail_bpf(err, ret, "cannot read the %s's details", kind->noun);
	patch_init(&data->value, &typed->schema.value);
	return patch_set_bytes(&data->value, 0, &identity.id, sizeof(identity.id), err);
}

int entry_data_encode(struct entry_data *data, const struct typed_map *typed,
		      const struct data_words *key, const struct data_words *value,
		      struct error *err)
{
	const struct map *map = &typed->map;
	int ret;

	if ((key->count || key->file) && !typed->schema.key.size)
		return hint(err,
			    fail_usage(err, "%s is a %s, which has no keys", map->name,
				       map_type_name(map->info.type)),
			    "leave out the key");
	data->keys_file = key->file;
	ret = key->count ? encode(data, &data->key, &typed->schema.key, key, err) : 0;
	if (ret || !value || !value->count)
		return ret;
	if (map_is(map, MAP_OF_PROGS | MAP_OF_MAPS))
		return encode_object(data, typed, value, err);
	return encode(data, &data->value, &typed->schema.value, value, err);
}

int entry_data_keys(const struct entry_data *data, struct entry_set *keys, struct error *err)
{
	if (data->keys_file)
		return keys_file_read(keys, data->keys_file, err);
	if (keys->schema->key.size && !data->key.layout)
		return fail_usage(err, "this needs a key: 'key DATA' or 'keys FILE'");
	return entry_set_add(keys, data->key.bytes ?: (const unsigned char *)"", NULL, err);
}

void entry_data_done(struct entry_data *data)
{
	patch_done(&data->key);
	patch_done(&data->value);
	closep(&data->object);
}

/* We refuse an index beyond an array ourselves. The kernel would say that it is too big. */
int write_like_bpftool(const char *verb, int code, struct error *err)
{
	int kernels = code == -ERANGE ? -E2BIG : code;

	return code && !err->usage ?
		       like_bpftool(err, code, kernels, "%s failed: %s", verb, strerror(-kernels)) :
		       code;
}
