#include "top/list.h"

#include <bpf/libbpf.h>
#include <math.h>
#include <sys/param.h>
#include <time.h>

#include "base/text.h"

/* The name comes last, so that it is whole wherever there is room. */
#define COLUMNS "%6s %6s %9s %8s%c %-*.*s %-*.*s %s"
#define FIXED_WIDTH 36
#define NARROWEST 5

static const char *type_of(const struct resident *resident)
{
	return libbpf_bpf_prog_type_str(resident->type) ?: "unknown";
}

static double figure(const struct resident *resident, enum top_order order)
{
	double value = order == ORDER_CPU  ? resident->load.cpu_percent :
		       order == ORDER_TIME ? resident->load.ns_per_run :
					     resident->load.runs_per_sec;

	return isnan(value) ? -1 : value;
}

static int in_order(const void *a, const void *b, void *context)
{
	const struct resident *x = *(const struct resident *const *)a,
			      *y = *(const struct resident *const *)b;
	enum top_order order = *(enum top_order *)context;
	int result = 0;

	if (order == ORDER_NAME)
		result = strcmp(x->name, y->name);
	else if (order != ORDER_ID)
		result = (figure(x, order) < figure(y, order)) -
			 (figure(x, order) > figure(y, order));
	if (!result && order == ORDER_CPU)
		return in_order(a, b, &(enum top_order){ ORDER_RUNS });
	return result ?: (x->id > y->id) - (x->id < y->id);
}

void top_list_make(struct top_list *list, const struct census *census, enum top_order order,
		   const char *filter)
{
	list->len = 0;
	vec_each(resident, &census->residents)
		if (strcasestr(resident->name, filter) || strcasestr(type_of(resident), filter) ||
		    (resident->owner && strcasestr(resident->owner_name, filter)))
			*vec_add(list) = resident;
	if (list->len)
		qsort_r(list->at, list->len, sizeof(const struct resident *), in_order, &order);
	list->type_width = list->owner_width = NARROWEST;
	vec_each(resident, list) {
		list->type_width = MAX(list->type_width, (int)strlen(type_of(*resident)));
		list->owner_width = MAX(list->owner_width, (int)strlen((*resident)->owner_name));
	}
}

void top_list_fit(struct top_list *list, int columns)
{
	int room = columns - FIXED_WIDTH;

	vec_each(resident, list)
		room = MIN(room, columns - FIXED_WIDTH - (int)strlen((*resident)->name));
	while (list->type_width + list->owner_width > MAX(room, 2 * (NARROWEST + 3)))
		--*(list->type_width > list->owner_width ? &list->type_width : &list->owner_width);
}

static const char *shown(char *text, size_t size, double value, int decimals)
{
	snprintf(text, size, "%.*f", decimals, value);
	return isnan(value) ? "-" : text;
}

char *top_line(const struct top_list *list, const struct resident *resident)
{
	int type = list->type_width, owner = list->owner_width;
	char id[16], share[32], runs[32], time[32];
	auto_free char *line = NULL;

	if (!resident)
		return xasprintf(COLUMNS, "ID", "CPU%", "RUNS/S", "NS/RUN", ' ', type, type, "TYPE",
				 owner, owner, "OWNER", "NAME");
	line = xasprintf(COLUMNS, shown(id, sizeof(id), resident->id, 0),
			 shown(share, sizeof(share), resident->load.cpu_percent, 2),
			 shown(runs, sizeof(runs), resident->load.runs_per_sec, 0),
			 shown(time, sizeof(time), resident->load.ns_per_run, 1),
			 resident->disturbed   ? '!' :
			 resident->blind_spots ? '*' :
						 ' ',
			 type, type, type_of(resident), owner, owner,
			 resident->owner ? resident->owner_name : "-", resident->name);
	return text_safe(line);
}

static void put_json(struct json_writer *writer, const struct census *census,
		     const struct resident *resident)
{
	char note[1024] = "";

	json_write_object(writer);
	json_write_u64(json_write_key(writer, "prog_id"), resident->id);
	json_write_string(json_write_key(writer, "prog_name"), resident->name);
	json_write_string(json_write_key(writer, "type"), type_of(resident));
	json_write_double(json_write_key(writer, "runs_per_sec"), resident->load.runs_per_sec, 3);
	json_write_double(json_write_key(writer, "ns_per_run"), resident->load.ns_per_run, 3);
	json_write_double(json_write_key(writer, "cpu_percent"), resident->load.cpu_percent, 6);
	json_write_double(json_write_key(writer, "pid"),
			  resident->owner ? (double)resident->owner : NAN, 0);
	json_write_string(json_write_key(writer, "comm"),
			  resident->owner ? resident->owner_name : NULL);
	json_write_bool(json_write_key(writer, "disturbed"), resident->disturbed);
	json_write_bool(json_write_key(writer, "estimate"), resident->estimate);
	json_write_array(json_write_key(writer, "blind_spots"));
	each_blind_spot(spot, resident->blind_spots) {
		json_write_string(writer, blind_spot_name(spot));
		TEXT_APPEND(note, "%s%s", *note ? "; " : "", blind_spot_note(spot));
	}
	json_write_end(writer);
	if (*note)
		json_write_string(json_write_key(writer, "note"), note);
	json_write_double(json_write_key(writer, "timestamp"), census->timestamp, 3);
	json_write_end(writer);
}

/* A line for each blind spot, with the programs that have it. */
static void put_footnotes(struct out *out, const struct top_list *list)
{
	each_blind_spot(spot, BLIND_END - 1) {
		char ids[128] = "";

		vec_each(resident, list) {
			auto_free char *id = (*resident)->blind_spots & spot ?
						     xasprintf("%u", (*resident)->id) :
						     NULL;

			if (id)
				TEXT_LIST(ids, id);
		}
		if (*ids)
			out_text(out, "* %s: %s\n", ids, blind_spot_note(spot));
	}
}

void out_top(struct out *out, const struct census *census)
{
	auto_free char *heading = NULL;
	time_t seconds = (time_t)census->timestamp;
	auto_vec struct top_list list = {};
	struct tm local;
	char clock[32];

	top_list_make(&list, census, ORDER_CPU, "");
	heading = top_line(&list, NULL);
	strftime(clock, sizeof(clock), "%T", localtime_r(&seconds, &local));
	out_text(out, "%s  %zu programs\n%s\n", clock, list.len, heading);
	out_array(out, NULL);
	vec_each(resident, &list) {
		auto_free char *line = out->json ? NULL : top_line(&list, *resident);

		if (out->json)
			put_json(&out->writer, census, *resident);
		else
			out_text(out, "%s\n", line);
	}
	out_end(out);
	put_footnotes(out, &list);
	out_text(out, "\n");
}
