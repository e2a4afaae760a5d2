#include "kernel/object.h"

#include <bpf/bpf.h>
#include <sys/stat.h>

#include "base/cleanup.h"
#include "base/text.h"
#include "kernel/bpffs.h"
#include "kernel/descriptors.h"

bool ids_contain(const struct ids *ids, uint32_t id)
{
	vec_each(held, ids)
		if (*held == id)
			return true;
	return false;
}

int object_next(const struct object_kind *kind, uint32_t *id, struct error *err)
{
	int ret;

	while (!(ret = kind->next_id(*id, id))) {
		ret = kind->open_id(*id);
		/* Skip an object that is being freed, and a link that is not ready yet. */
		if (ret != -ENOENT && ret != -EAGAIN)
			break;
	}
	return ret >= 0 || ret == -ENOENT ? ret : fail_bpf(err, ret, "cannot list %ss", kind->noun);
}

bool object_is(const struct object_kind *kind, int fd)
{
	char word[16];

	return descriptor_word(OWN_DIRECTORY, fd, word) && streq(word, kind->word);
}

static int open_pin(const struct object_kind *kind, const char *path, struct error *err)
{
	LIBBPF_OPTS(bpf_obj_get_opts, read_only, .file_flags = BPF_F_RDONLY);
	auto_close int fd = bpf_obj_get(path);
	struct stat status;
	int code;

	if (fd == -EACCES)
		fd = bpf_obj_get_opts(path, &read_only);
	code = fd;
	if (fd < 0 && stat(path, &status) == 0 && (!is_in_bpffs(path) || S_ISDIR(status.st_mode)))
		return hint(err, fail(err, -EINVAL, "%s is not a pin in bpffs", path),
			    "'bpfgauge -f %s show' lists the pins", kind->word);
	if (fd < 0 && code == -ENOENT && bpffs_check_mounted(path, err))
		return code;
	if (fd < 0 && code == -ENOENT)
		return hint(err, fail(err, code, "nothing is pinned at %s", path),
			    "'bpfgauge -f %s show' lists the pins", kind->word);
	if (fd < 0)
		return fail_bpf(err, code, "cannot open %s", path);
	return take_fd(&fd);
}

static int open_pinned(const struct object_kind *kind, const char *path, struct error *err)
{
	auto_close int fd = open_pin(kind, path, err);
	char word[16] = "";
	int ret;

	if (fd < 0)
		return like_bpftool(err, fd, 0, "bpf obj get (%s): %s", path, strerror(-fd));
	if (object_is(kind, fd))
		return take_fd(&fd);
	if (access("/proc/self/fd", F_OK))
		return fail(err, -ENOENT, "cannot tell what is pinned at %s without /proc", path);
	descriptor_word(OWN_DIRECTORY, fd, word);
	ret = hint(err, fail(err, -EINVAL, "what is pinned at %s is no %s", path, kind->noun),
		   "'bpfgauge -f %s show' lists the pins", kind->word);
	return like_bpftool(err, ret, 0, "incorrect object type: %s", word);
}

static int fail_by_id(const struct object_kind *kind, uint32_t id, int code, struct error *err)
{
	int ret = code == -ENOENT ? hint(err, fail(err, code, "no %s has id %u", kind->noun, id),
					 "'bpfgauge %s show' lists them", kind->word) :
				    fail_bpf(err, code, "cannot open %s %u", kind->noun, id);

	if (streq(kind->word, "link"))
		return like_bpftool(err, ret, code, "failed to get link with ID %u: %s", id,
				    strerror(-code));
	if (streq(kind->word, "map") || streq(kind->word, "prog"))
		return like_bpftool(err, ret, 0, "get %sby id (%u): %s",
				    streq(kind->word, "map") ? "map " : "", id, strerror(-code));
	return ret;
}

int object_open(const struct object_kind *kind, const struct selector *selector, uint32_t id,
		struct error *err)
{
	int fd;

	if (selector->by == BY_PIN)
		return open_pinned(kind, selector->text, err);
	fd = kind->open_id(id);
	return fd < 0 ? fail_by_id(kind, id, fd, err) : fd;
}

static bool matches(const struct object_kind *kind, const struct selector *selector, int fd,
		    struct near_names *near)
{
	struct identity identity;

	if (selector->by == BY_NOTHING)
		return true;
	/* This is not expected to fail, because the descriptor is already open. */
	if (kind->identify(fd, false, &identity))
		return false;
	if (selector->by == BY_TAG)
		return identity.tag == selector->tag;
	if (streq(identity.name, selector->text))
		return true;
	near_names_consider(near, identity.name);
	if (strlen(identity.name) < BPF_OBJ_NAME_LEN - 1 ||
	    !starts_with(selector->text, identity.name) || kind->identify(fd, true, &identity))
		return false;
	near_names_consider(near, identity.name);
	return streq(identity.name, selector->text);
}

static int find_by_search(const struct object_kind *kind, const struct selector *selector,
			  struct ids *ids, struct error *err)
{
	struct near_names near = { .word = selector->text };
	size_t before = ids->len;
	uint32_t id = 0;
	int ret;

	/* Nothing has to be opened to select everything. */
	while (selector->by == BY_NOTHING && !kind->next_id(id, &id))
		*vec_add(ids) = id;
	while ((ret = object_next(kind, &id, err)) >= 0) {
		if (matches(kind, selector, ret, &near))
			*vec_add(ids) = id;
		close(ret);
	}
	if (ret != -ENOENT)
		return ret;
	if (ids->len > before || selector->by == BY_NOTHING)
		return 0;
	ret = fail(err, -ENOENT, "no %s has the %s '%s'", kind->noun,
		   selector->by == BY_TAG ? "tag" : "name", selector->text);
	if (*near.list)
		return hint(err, ret, "did you mean %s?", near.list);
	return hint(err, ret, "'bpfgauge %s show' lists them", kind->word);
}

int object_find(const struct object_kind *kind, const struct selector *selector, struct ids *ids,
		struct error *err)
{
	struct identity identity;
	auto_close int fd = -1;
	int ret;

	if (selector->by != BY_ID && selector->by != BY_PIN)
		return find_by_search(kind, selector, ids, err);
	fd = object_open(kind, selector, selector->id, err);
	if (fd < 0)
		return fd;
	ret = kind->identify(fd, false, &identity);
	if (ret)
		return fail_bpf(err, ret, "cannot read the %s's details", kind->noun);
	*vec_add(ids) = identity.id;
	return 0;
}

int object_open_one(const struct object_kind *kind, const struct selector *selector,
		    struct error *err)
{
	auto_vec struct ids ids = {};
	char candidates[512] = "";
	int ret = object_find(kind, selector, &ids, err);

	if (ret)
		return ret;
	if (ids.len == 1)
		return object_open(kind, selector, ids.at[0], err);
	vec_each(id, &ids) {
		auto_free char *candidate = xasprintf("id %u", *id);

		TEXT_LIST(candidates, candidate);
	}
	return hint(err,
		    fail(err, -ENOTUNIQ, "'%s' matches %zu %ss: %s", selector->text, ids.len,
			 kind->noun, candidates),
		    "choose one by its id");
}
