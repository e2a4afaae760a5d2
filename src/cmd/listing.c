#include "cmd/listing.h"

#include <bpf/libbpf.h>
#include <net/if.h>
#include <sys/stat.h>

#include "base/cleanup.h"

static void listing_free(struct listing *listing)
{
	pins_free(&listing->pins);
}

int list_objects(const struct context *ctx, const struct object_kind *kind,
		 const struct selector *selector, int (*show)(struct listing *listing, int fd))
{
	cleanup(listing_free) struct listing listing = { .ctx = ctx, .out = ctx->out };
	auto_vec struct ids ids = {};
	int ret = object_find(kind, selector, &ids, ctx->err);
	bool several = selector->by == BY_NOTHING || ids.len > 1;

	if (ret)
		return ret;
	if (ctx->options->show_pins)
		pins_find(&listing.pins, kind);
	if (several)
		out_array(ctx->out, NULL);
	vec_each(id, &ids) {
		int fd = object_open(kind, selector, *id, ctx->err);

		if (fd == -ENOENT && several)
			continue;
		ret = fd < 0 ? fd : show(&listing, fd);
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

/* bpftool has the two in one order in JSON, and in the other in plain text. */
void show_pins_and_btf(struct listing *listing, uint32_t id, uint32_t btf_id)
{
	if (btf_id)
		out_u64(listing->out, "btf_id", NULL, btf_id);
	show_pins(listing, id);
	if (btf_id)
		out_u64(listing->out, NULL, "\n\tbtf_id %llu", btf_id);
}

void show_memlock(struct out *out, int fd)
{
	uint64_t bytes;

	if (object_fdinfo(SELF, fd, "memlock", &bytes))
		out_u64(out, "bytes_memlock", "  memlock %lluB", bytes);
}

void show_device(struct out *out, uint32_t ifindex, uint64_t netns_dev, uint64_t netns_ino)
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

void show_map_heading(struct out *out, const struct bpf_map_info *info)
{
	out_u64(out, "id", "%llu: ", info->id);
	out_type(out, libbpf_bpf_map_type_str(info->type), info->type);
	if (*info->name)
		out_string(out, "name", "name %s  ", info->name);
	out_u64(out, "flags", "flags 0x%llx", info->map_flags);
	show_device(out, info->ifindex, info->netns_dev, info->netns_ino);
}
