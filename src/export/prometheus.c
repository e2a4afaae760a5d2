#include "export/prometheus.h"

#include "base/clock.h"
#include "profile/blind_spots.h"
#include <bpf/libbpf.h>

struct family {
	struct out *out;
	const char *name, *help;
	int decimals;
	bool announced;
};

struct labels {
	uint64_t id;
	const char *name, *type_name;
	uint32_t type;
	const char *event; /* may be NULL */
	bool estimate;
	const char *reason;	       /* may be NULL */
	const struct ownership *whose; /* may be NULL */
};

static void put_label(struct out *out, const char *key, const char *value)
{
	auto_free char *safe = text_safe(value);

	out_string(out, key, NULL, value);
	out_text(out, ",%s=\"", key);
	for (const char *at = safe; *at; at++)
		out_text(out, *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
	out_text(out, "\"");
}

static void put_sample(struct family *family, const struct labels *labels, double value)
{
	auto_free char *number = labels->type_name ? NULL : xasprintf("%u", labels->type);
	struct out *out = family->out;

	if (!family->announced)
		out_text(out, "# HELP %s %s\n# TYPE %s %s\n", family->name, family->help,
			 family->name, ends_with(family->name, "_total") ? "counter" : "gauge");
	family->announced = true;
	out_object(out, NULL);
	out_string(out, "metric", "%s", family->name);
	out_u64(out, "id", "{id=\"%llu\"", labels->id);
	put_label(out, "name", labels->name);
	put_label(out, "type", labels->type_name ?: number);
	if (labels->event)
		put_label(out, "event", labels->event);
	if (labels->reason)
		put_label(out, "reason", labels->reason);
	if (labels->whose && labels->whose->owner)
		put_label(out, "owner", labels->whose->owner);
	if (labels->whose && labels->whose->unit)
		put_label(out, "unit", labels->whose->unit);
	if (labels->whose && labels->whose->hook)
		put_label(out, "hook", labels->whose->hook);
	if (labels->estimate)
		out_bool(out, "estimate", ",estimate=\"true\"", true);
	out_text(out, "} %.*f\n", family->decimals, value);
	if (out->json)
		json_write_double(json_write_key(&out->writer, "value"), value, family->decimals);
	out_end(out);
}

static struct labels prog_labels(const struct prog_total *totals)
{
	return (struct labels){ .id = totals->id,
				.name = totals->name,
				.type_name = libbpf_bpf_prog_type_str(totals->type),
				.type = totals->type };
}

static struct labels map_labels(const struct map_level *level)
{
	return (struct labels){ .id = level->id,
				.name = level->name,
				.type_name = libbpf_bpf_map_type_str(level->type),
				.type = level->type };
}

static void put_total(struct family *family, const struct prog_total *totals, const char *event,
		      const struct total *total)
{
	struct labels labels = prog_labels(totals);

	labels.event = event;
	labels.estimate = total->estimate;
	if (total->known)
		put_sample(family, &labels, total->value);
}

static void put_programs(struct out *out, const struct prog_totals *prog_totals,
			 const struct metrics *metrics)
{
	struct family runs = { .out = out,
			       .name = "bpf_prog_runs_total",
			       .help = "Runs that were observed." };
	struct family seconds = { .out = out,
				  .name = "bpf_prog_run_seconds_total",
				  .help = "Time in those runs, less the overhead of measuring it.",
				  .decimals = 9 };
	struct family events = {
		.out = out,
		.name = "bpf_prog_events_total",
		.help = "Events in those runs, less the overhead of counting them."
	};
	struct family observed = { .out = out,
				   .name = "bpf_prog_observed_seconds_total",
				   .help = "Time for which the program was observed.",
				   .decimals = 6 };
	struct family disturbed = {
		.out = out,
		.name = "bpf_prog_disturbed",
		.help = "Present while another tracer's cost is in the program's figures."
	};

	vec_each(totals, prog_totals)
		put_total(&runs, totals, NULL, &totals->runs);
	vec_each(totals, prog_totals)
		put_total(&seconds, totals, NULL, &totals->seconds);
	vec_each(totals, prog_totals)
		for (size_t i = 0; i < metrics->len; i++)
			put_total(&events, totals, metrics->at[i].name, &totals->events[i]);
	vec_each(totals, prog_totals)
		put_total(&observed, totals, NULL, &totals->observed);
	vec_each(totals, prog_totals)
		put_total(&disturbed, totals, NULL,
			  &(struct total){ .value = 1, .known = totals->disturbed });
}

static void put_blind_spots(struct out *out, const struct prog_totals *prog_totals)
{
	struct family family = {
		.out = out,
		.name = "bpf_prog_blind_spot",
		.help = "Present for each reason why the program's figures may be too low or too high."
	};

	vec_each(totals, prog_totals) {
		struct labels labels = prog_labels(totals);

		each_blind_spot(spot, totals->blind_spots) {
			labels.reason = blind_spot_name(spot);
			put_sample(&family, &labels, 1);
		}
	}
}

static void put_level(struct family *family, const struct map_level *level, bool known,
		      double value)
{
	struct labels labels = map_labels(level);

	if (known)
		put_sample(family, &labels, value);
}

static void put_maps(struct out *out, const struct map_levels *maps)
{
	struct family entries = { .out = out,
				  .name = "bpf_map_entries",
				  .help = "Entries in a map that can fill up." };
	struct family age = {
		.out = out,
		.name = "bpf_map_entries_age_seconds",
		.help = "Present where the entries were counted in an earlier period."
	};
	struct family capacity = { .out = out,
				   .name = "bpf_map_max_entries",
				   .help = "The map's capacity." };
	struct family memory = { .out = out,
				 .name = "bpf_map_memory_bytes",
				 .help = "The memory that the kernel reports for the map." };

	vec_each(level, &maps->all)
		put_level(&entries, level, level->counted, (double)level->entries);
	vec_each(level, &maps->all)
		put_level(&age, level, level->counted && level->counted_at < maps->updated_at,
			  (double)(maps->updated_at - level->counted_at) / SECOND);
	vec_each(level, &maps->all)
		put_level(&capacity, level, true, level->max_entries);
	vec_each(level, &maps->all)
		put_level(&memory, level, level->has_memory, (double)level->memory);
}

static void put_info(struct family *family, struct labels labels, const struct ownership *whose)
{
	labels.whose = whose;
	put_sample(family, &labels, 1);
}

static void put_details(struct out *out, const struct exporter *exporter)
{
	struct family missed = {
		.out = out,
		.name = "bpf_prog_missed_runs_total",
		.help = "Runs that the kernel skipped, because of recursion or a kprobe's miss."
	};
	struct family verified = {
		.out = out,
		.name = "bpf_prog_verified_insns",
		.help = "The instructions that the verifier processed to accept the program."
	};
	struct family prog_info = {
		.out = out,
		.name = "bpf_prog_info",
		.help = "Always 1. The labels give the program's owner, unit and hook."
	};
	struct family map_info = { .out = out,
				   .name = "bpf_map_info",
				   .help = "Always 1. The labels give the map's owner and unit." };

	vec_each(totals, &exporter->prog_totals)
		put_total(&missed, totals, NULL, &totals->missed);
	vec_each(totals, &exporter->prog_totals)
		put_total(&verified, totals, NULL,
			  &(struct total){ .value = totals->verified_insns,
					   .known = totals->verified_insns });
	vec_each(totals, &exporter->prog_totals)
		put_info(&prog_info, prog_labels(totals),
			 ownership_of(&exporter->owners.progs, totals->id));
	vec_each(level, &exporter->maps.all)
		put_info(&map_info, map_labels(level),
			 ownership_of(&exporter->owners.maps, level->id));
}

void out_prometheus(struct out *out, const struct exporter *exporter)
{
	out_array(out, NULL);
	put_programs(out, &exporter->prog_totals, exporter->opts.metrics);
	put_blind_spots(out, &exporter->prog_totals);
	put_maps(out, &exporter->maps);
	put_details(out, exporter);
	out_end(out);
}
