#include "cmd/listing.h"

#include <net/if.h>
#include <sys/stat.h>

#include "base/text.h"
#include "kernel/bpffs.h"
#include "kernel/container.h"
#include "kernel/descriptors.h"

static void fill_in_owners(struct out *out, uint32_t id, void *search)
{
	struct owners owners = owners_of(search, id);

	if (!owners.len)
		return;
	out_array(out, "pids");
	vec_each(owner, &owners) {
		out_object(out, NULL);
		out_u64(out, "pid", NULL, owner->pid);
		out_string(out, "comm", owner == owners.at ? "\n\tpids %s" : ", %s", owner->name);
		out_text(out, "(%d)", owner->pid);
		out_end(out);
	}
	out_end(out);
}

static void listing_done(struct listing *listing)
{
	if (listing->as_table)
		table_print(&listing->table, NULL);
	table_done(&listing->table);
	if (listing->deferred.out)
		deferred_output_finish(&listing->deferred, fill_in_owners, &listing->owners);
	closep(&listing->details);
	pins_done(&listing->pins);
	attachments_done(&listing->attachments);
	owner_search_end(&listing->owners);
}

static void add_column(struct listing *listing, const char *heading)
{
	table_add_column(&listing->table, &(struct column){ .heading = heading });
}

static void start_table(struct listing *listing, const struct lister *lister)
{
	listing->as_table = true;
	table_init(&listing->table, listing->out, NULL, 0);
	listing->table.streams = true;
	add_column(listing, "id");
	add_column(listing, "type");
	for (const char *const *column = lister->columns; *column; column++)
		add_column(listing, *column);
	add_column(listing, "owners");
	if (lister->has_attachments)
		add_column(listing, "attached");
	if (listing->ctx->options->show_pins)
		add_column(listing, "pinned");
}

int list_objects(const struct context *ctx, const struct selector *selector,
		 const struct lister *lister)
{
	cleanup(listing_done) struct listing listing = {
		.ctx = ctx, .out = ctx->out, .context = lister->context, .details = -1
	};
	const struct object_kind *kind = lister->kind;
	auto_vec struct ids ids = {};
	bool several;
	int ret;

	if (lister->has_attachments && ctx->out->human)
		attachments_find(&listing.attachments);
	if (*listing.attachments.gaps)
		log_warning("%s", listing.attachments.gaps);
	owner_search_start(&listing.owners, kind);
	ret = object_find(kind, selector, &ids, ctx->err);
	if (ret)
		return ret;
	several = selector->by == BY_NOTHING || ids.len > 1;
	warn_if_processes_hidden("owners");
	if (ctx->options->show_pins) {
		warn_if_pins_hidden();
		pins_find(&listing.pins, kind);
	}
	if (ctx->out->human && !ctx->out->json && *lister->columns)
		start_table(&listing, lister);
	else
		deferred_output_start(&listing.deferred, ctx->out);
	if (several)
		out_array(ctx->out, NULL);
	vec_each(id, &ids) {
		int fd = object_open(kind, selector, *id, ctx->err);

		if ((fd == -ENOENT || fd == -EAGAIN) && several)
			continue;
		ret = fd < 0 ? fd : lister->show(&listing, fd);
		if (ret)
			return ret;
	}
	if (several)
		out_end(ctx->out);
	return 0;
}

static void show_pins(struct listing *listing, uint32_t id)
{
	if (!listing->pins.len)
		return;
	out_array(listing->out, "pinned");
	vec_each(pin, &listing->pins)
		if (pin->id == id)
			out_string(listing->out, "", "\n\tpinned %s", pin->path);
	out_end(listing->out);
}

/* bpftool prints btf_id before the pins in JSON, and after them in plain text. */
void show_pins_and_btf(struct listing *listing, uint32_t id, uint32_t btf_id)
{
	if (btf_id)
		out_u64(listing->out, "btf_id", NULL, btf_id);
	show_pins(listing, id);
	if (btf_id)
		out_u64(listing->out, NULL, "\n\tbtf_id %llu", btf_id);
}

void show_owners(struct listing *listing, uint32_t id)
{
	deferred_output_leave_gap(&listing->deferred, id);
}

void show_ids(struct out *out, const char *key, const struct ids *ids)
{
	out_array(out, key);
	if (ids->len)
		out_text(out, "  %s", key);
	vec_each(id, ids)
		out_u64(out, "", id == ids->at ? " %llu" : ",%llu", *id);
	out_end(out);
}

/*
 * Successive objects reuse the same descriptor number, so its fdinfo file is kept open and read
 * again.
 */
static bool read_memlock(struct listing *listing, int fd, uint64_t *bytes)
{
	struct details details;

	if (listing->details < 0 || listing->details_of != fd) {
		closep(&listing->details);
		listing->details = descriptor_details(OWN_DIRECTORY, fd);
		listing->details_of = fd;
	}
	details_read(listing->details, &details);
	return details_number(&details, "memlock", bytes);
}

void show_memlock(struct listing *listing, int fd)
{
	uint64_t bytes;

	if (read_memlock(listing, fd, &bytes))
		out_u64(listing->out, "bytes_memlock", "  memlock %lluB", bytes);
}

/* The device that an object is offloaded to, if IFINDEX is not 0. */
static void show_device(struct out *out, uint32_t ifindex, uint64_t netns_dev, uint64_t netns_ino)
{
	char name[IF_NAMESIZE];
	struct stat ours;
	bool named = ifindex && stat("/proc/self/ns/net", &ours) == 0 && ours.st_dev == netns_dev &&
		     ours.st_ino == netns_ino && if_indextoname(ifindex, name);

	if (!ifindex)
		return;
	out_object(out, "dev");
	out_u64(out, "ifindex", named ? NULL : "  offloaded_to ifindex %llu", ifindex);
	out_u64(out, "ns_dev", named ? NULL : " ns_dev %llu", netns_dev);
	out_u64(out, "ns_inode", named ? NULL : " ns_ino %llu", netns_ino);
	if (named)
		out_string(out, "ifname", "  offloaded_to %s", name);
	out_end(out);
}

void show_type(struct out *out, const char *key, const char *label, const char *name,
	       bool known_to_libbpf, uint32_t number)
{
	auto_free char *name_key = NULL;

	if (!out->json || out->as_bpftool || known_to_libbpf || !name) {
		out_named(out, key, name || *label ? label : "type ", name, number);
		return;
	}
	name_key = xasprintf("%s_name", key);
	out_u64(out, key, NULL, number);
	out_string(out, name_key, NULL, name);
}

void show_map_heading(struct out *out, const struct bpf_map_info *info)
{
	out_u64(out, "id", "%llu: ", info->id);
	SHOW_TYPE(out, "type", "", map, info->type);
	if (*info->name)
		out_string(out, "name", "name %s  ", info->name);
	out_u64(out, "flags", "flags 0x%llx", info->map_flags);
	show_device(out, info->ifindex, info->netns_dev, info->netns_ino);
}

void show_prog_heading(struct out *out, const struct prog *prog)
{
	const struct bpf_prog_info *info = &prog->info;
	auto_free char *tag = xasprintf("%016llx", (unsigned long long)prog_tag(info));

	out_u64(out, "id", "%llu: ", info->id);
	SHOW_TYPE(out, "type", "", prog, info->type);
	if (*prog->name)
		out_string(out, "name", "name %s  ", prog->name);
	out_string(out, "tag", "tag %s", tag);
	show_device(out, info->ifindex, info->netns_dev, info->netns_ino);
	out_bool(out, "gpl_compatible", "  gpl", info->gpl_compatible);
	if (info->run_time_ns) {
		out_u64(out, "run_time_ns", " run_time_ns %llu", info->run_time_ns);
		out_u64(out, "run_cnt", " run_cnt %llu", info->run_cnt);
	}
	if (info->recursion_misses)
		out_u64(out, "recursion_misses", " recursion_misses %llu", info->recursion_misses);
}

void listing_add_cell(struct listing *listing, const char *format, ...)
{
	auto_free char *text = NULL;
	va_list args;

	va_start(args, format);
	text = text_safe_format(format, args);
	va_end(args);
	table_put_text(&listing->table, listing->column++, text);
}

void listing_start_row(struct listing *listing, uint32_t id, const char *type_name, uint32_t type)
{
	table_add_row(&listing->table, id);
	listing->column = 0;
	listing_add_cell(listing, "%u", id);
	if (type_name)
		listing_add_cell(listing, "%s", type_name);
	else
		listing_add_cell(listing, "%u", type);
}

void listing_add_memory(struct listing *listing, int fd)
{
	uint64_t bytes;

	if (read_memlock(listing, fd, &bytes))
		listing_add_cell(listing, "%llu kB", (unsigned long long)(bytes + 999) / 1000);
	else
		listing_add_cell(listing, "-");
}

void listing_end_row(struct listing *listing, uint32_t id, const char *attached)
{
	struct owners owners = owners_of(&listing->owners, id);
	char names[128] = "", paths[512] = "";

	vec_each(owner, &owners) {
		auto_free char *name = xasprintf("%s(%d)", owner->name, owner->pid);

		TEXT_LIST(names, name);
	}
	vec_each(pin, &listing->pins)
		if (pin->id == id)
			TEXT_LIST(paths, pin->path);
	listing_add_cell(listing, "%s", *names ? names : "-");
	if (attached)
		listing_add_cell(listing, "%s", *attached ? attached : "-");
	if (*paths)
		listing_add_cell(listing, "%s", paths);
}
