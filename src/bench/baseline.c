#include "bench/baseline.h"

#include <math.h>
#include <sys/utsname.h>
#include <zlib.h>

#include "base/json_tree.h"
#include "base/json_writer.h"
#include "base/text.h"

#define SIZE_LIMIT (1 << 20)

/* The first release cut each description at this length. */
#define CUT_LENGTH 127

const char *const circumstance_names[N_CIRCUMSTANCES] = { "kernel", "cpu", "input" };

static const struct {
	const char *key;
	size_t offset;
	bool may_be_null; /* a benchmark of one round has no error and no spread */
} figures[] = {
	{ "ns_per_run", offsetof(struct timing, own.mean) },
	{ "ns_per_run_error", offsetof(struct timing, own.error), true },
	{ "ns_per_run_spread", offsetof(struct timing, own.spread), true },
	{ "ns_overhead", offsetof(struct timing, overhead) },
};

/* x86-64 reports a model name; arm64 reports implementer and part numbers. */
static void describe_cpu(char *text, size_t size)
{
	auto_fclose FILE *file = fopen("/proc/cpuinfo", "re");
	auto_free char *line = NULL;
	size_t room;

	while (file && getline(&line, &room, file) > 1)
		if (strstr(line, ": ") &&
		    (starts_with(line, "model name") || starts_with(line, "CPU implementer") ||
		     starts_with(line, "CPU part")))
			text_append(text, size, " %.*s", (int)strcspn(strstr(line, ": ") + 2, "\n"),
				    strstr(line, ": ") + 2);
}

static char *describe_input(const struct bench *bench)
{
	const struct packets *packets = &bench->packets;
	uLong sum = crc32_z(0, (const Bytef *)packets->context.data, packets->context.size);
	char *text;
	size_t length;
	FILE *stream = must(open_memstream(&text, &length));

	fprintf(stream, "%llu packets, CRC %08lx", (unsigned long long)bench->n_packets,
		crc32_z(sum, packets->bytes.at, packets->bytes.len));
	vec_each(source, bench->setup->sources)
		fprintf(stream, ", with %s restored", source->map);
	vec_each(variable, &bench->setup->variables)
		fprintf(stream, ", with %s", variable->as_typed);
	fclose(stream);
	return must(text);
}

void baseline_of(struct baseline *baseline, const struct bench *bench)
{
	const struct bench_result *last = &bench->results[bench->count - 1];
	struct utsname machine;
	char cpu[CUT_LENGTH + 1] = "";

	uname(&machine);
	TEXT_APPEND(cpu, "%s", machine.machine);
	describe_cpu(cpu, sizeof(cpu));
	*baseline = (struct baseline){ .timing = last->timing,
				       .circumstances = { [ON_KERNEL] =
								  xasprintf("%s", machine.release),
							  [ON_CPU] = xasprintf("%s", cpu),
							  [ON_INPUT] = describe_input(bench) } };
	TEXT_APPEND(baseline->name, "%s", last->target.prog.name);
}

void baseline_done(struct baseline *baseline)
{
	for (size_t i = 0; i < N_CIRCUMSTANCES; i++)
		free(take_ptr(baseline->circumstances[i]));
}

bool circumstance_differs(const struct baseline *then, const struct baseline *now,
			  enum circumstance which)
{
	const char *old = then->circumstances[which], *new = now->circumstances[which];

	return strlen(old) == CUT_LENGTH ? !starts_with(new, old) : !streq(new, old);
}

void baseline_write(const struct baseline *baseline, FILE *file)
{
	struct json_writer writer = { .file = file, .pretty = true };

	json_write_object(&writer);
	json_write_string(json_write_key(&writer, "format"), BASELINE_FORMAT);
	json_write_u64(json_write_key(&writer, "version"), BASELINE_VERSION);
	json_write_string(json_write_key(&writer, "name"), baseline->name);
	for (size_t i = 0; i < N_CIRCUMSTANCES; i++)
		json_write_string(json_write_key(&writer, circumstance_names[i]),
				  baseline->circumstances[i]);
	for (size_t i = 0; i < ARRAY_SIZE(figures); i++)
		json_write_double(
			json_write_key(&writer, figures[i].key),
			*(const double *)((const char *)&baseline->timing + figures[i].offset), 3);
	json_write_end(&writer);
	json_write_newline(&writer);
}

static int read_text(struct json_object *root, const char *key, char **text, struct error *err)
{
	struct json_object *value = json_object_object_get(root, key);

	if (!json_object_is_type(value, json_type_string))
		return fail(err, -EINVAL, "'%s' is missing, or is not a string", key);
	*text = xasprintf("%s", json_object_get_string(value));
	return 0;
}

static int read_figure(struct json_object *root, const char *key, bool may_be_null, double *figure,
		       struct error *err)
{
	struct json_object *value;
	bool present = json_object_object_get_ex(root, key, &value);
	bool is_number = json_object_is_type(value, json_type_double) ||
			 json_object_is_type(value, json_type_int);

	*figure = is_number ? json_object_get_double(value) : NAN;
	if ((isfinite(*figure) && *figure >= 0) || (present && !value && may_be_null))
		return 0;
	return fail(err, -EINVAL, "'%s' is missing, or no number from 0 up", key);
}

static int read_fields(struct baseline *baseline, struct json_object *root, struct error *err)
{
	auto_free char *format = NULL;
	auto_free char *name = NULL;
	int ret = read_text(root, "format", &format, err);

	if (ret || !streq(format, BASELINE_FORMAT))
		return fail(err, -EINVAL, "its 'format' is not " BASELINE_FORMAT);
	ret = json_check_version(root, BASELINE_VERSION, err);
	ret = ret ?: read_text(root, "name", &name, err);
	if (!ret)
		TEXT_APPEND(baseline->name, "%s", name);
	for (size_t i = 0; !ret && i < N_CIRCUMSTANCES; i++)
		ret = read_text(root, circumstance_names[i], &baseline->circumstances[i], err);
	for (size_t i = 0; !ret && i < ARRAY_SIZE(figures); i++)
		ret = read_figure(root, figures[i].key, figures[i].may_be_null,
				  (double *)((char *)&baseline->timing + figures[i].offset), err);
	return ret;
}

int baseline_read(struct baseline *baseline, const char *path, struct error *err)
{
	cleanup(json_object_putp) struct json_object *root = NULL;
	cleanup(blob_done) struct blob file = {};
	enum json_tokener_error cause;
	int ret = file_read(path, SIZE_LIMIT, &file, err);

	if (ret)
		return ret;
	root = json_tokener_parse_verbose(text_after_bom(file.data), &cause);
	ret = cause ? fail(err, -EINVAL, "its JSON is damaged: %s",
			   json_tokener_error_desc(cause)) :
		      read_fields(baseline, root, err);
	if (ret && !*err->hint)
		error_hint(err, "make one with 'prog bench ... save FILE'");
	return ret ? within(err, ret, "cannot use the baseline %s", path) : 0;
}
