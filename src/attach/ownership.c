#include "attach/ownership.h"

#include <sys/param.h>

#include "attach/unit.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/log.h"
#include "kernel/container.h"
#include "kernel/map.h"
#include "kernel/owners.h"
#include "kernel/pins.h"
#include "kernel/tail_call.h"

/* The pause between searches, at the least and as a multiple of the time that one takes. */
#define USUAL_PAUSE (5 * SECOND)
#define USUAL_PAUSE_FACTOR 1000
#define PAUSE_FACTOR_FOR_NEW_OBJECTS 50

static struct ownership *find(const struct ownership_list *list, uint64_t id)
{
	vec_each_with(ownership, list, id)
		return ownership;
	return NULL;
}

const struct ownership *ownership_of(const struct ownership_list *list, uint64_t id)
{
	static const struct ownership unknown;

	return find(list, id) ?: &unknown;
}

static void list_done(struct ownership_list *list)
{
	vec_each(each, list) {
		free(each->owner);
		free(each->unit);
		free(each->hook);
	}
	vec_done(list);
}

/* These three do nothing to an object that is not listed, or that has an owner already. */
static void own_by_name(struct ownership *ownership, const char *name)
{
	if (ownership && !ownership->owner && name)
		ownership->owner = must(strdup(name));
}

static void own_by_process(struct ownership *ownership, pid_t pid)
{
	if (!ownership || ownership->owner || !pid || pid == getpid())
		return;
	ownership->owner = file_line("/proc/%d/comm", pid);
	ownership->pid = ownership->owner ? pid : 0;
	ownership->unit = ownership->owner ? unit_of_process(pid) : NULL;
}

static void own_like(struct ownership *ownership, const struct ownership *model)
{
	if (!ownership || ownership->owner || !model->owner)
		return;
	own_by_name(ownership, model->owner);
	ownership->pid = model->pid;
	ownership->unit = model->unit ? must(strdup(model->unit)) : NULL;
}

static int list_objects(struct ownership_list *list, const struct object_kind *kind,
			struct error *err)
{
	auto_vec struct ids ids = {};
	int ret = object_find(kind, &(struct selector){ .by = BY_NOTHING }, &ids, err);

	list_done(list);
	vec_each(id, &ids)
		vec_add(list)->id = *id;
	return ret;
}

static void own_by_holders(struct ownership_list *list, const struct object_kind *kind)
{
	cleanup(owner_search_end) struct owner_search search;

	owner_search_start(&search, kind);
	vec_each(each, list) {
		const struct owner *first = owners_of(&search, each->id).at;

		own_by_process(each, first ? first->pid : 0);
	}
}

static void own_by_pins(struct ownership_list *list, const struct object_kind *kind)
{
	cleanup(pins_done) struct pins pins = {};

	pins_find(&pins, kind);
	vec_each(pin, &pins) {
		auto_close int fd = kind == &link_kind ? kind->open_id(pin->id) : -1;
		struct link link;

		if (kind != &link_kind)
			own_by_name(find(list, pin->id), pin->path);
		else if (fd >= 0 && !link_read(fd, &link) && link.info.prog_id)
			own_by_name(find(list, link.info.prog_id), pin->path);
	}
}

static void add_attachments(struct ownership *prog, const struct attachments *attachments)
{
	char hooks[160] = "";

	vec_each_with(attachment, &attachments->all, prog->id) {
		if (!prog->owner && attachment->site && *attachment->site == '/')
			prog->unit = unit_of_cgroup(attachment->site);
		own_by_name(prog, attachment->site);
		TEXT_LIST(hooks, attachment->text);
	}
	prog->hook = *hooks ? must(strdup(hooks)) : NULL;
}

static bool has_unowned_tail_call(const struct ownerships *set)
{
	vec_each(prog, &set->progs)
		if (!prog->owner && prog->hook && streq(prog->hook, "tail call"))
			return true;
	return false;
}

/* Gives the program's owner to the programs that it tail-calls, and to its maps. */
static int pass_on(struct ownerships *set, const struct ownership *from, bool to_chain,
		   struct error *err)
{
	cleanup(progs_close) struct progs chain = {};
	auto_vec struct ids maps = {};
	int ret = progs_add(&chain, &(struct selector){ .by = BY_ID, .id = from->id }, err);

	if (!ret && set->with_maps)
		ret = prog_map_ids(chain.at, &maps, err);
	if (!ret && to_chain)
		ret = progs_add_chains(&chain, err);
	vec_each(prog, &chain)
		own_like(find(&set->progs, prog->info.id), from);
	vec_each(id, &maps)
		own_like(find(&set->maps, *id), from);
	return ret == -ENOENT ? 0 : ret;
}

static int search(struct ownerships *set, struct error *err)
{
	int ret = list_objects(&set->progs, &prog_kind, err);
	bool to_chains;

	if (!ret && set->with_maps)
		ret = list_objects(&set->maps, &map_kind, err);
	if (ret)
		return ret;
	attachments_done(&set->attachments);
	set->attachments = (struct attachments){};
	attachments_find(&set->attachments);
	own_by_holders(&set->progs, &prog_kind);
	vec_each(attachment, &set->attachments.all)
		own_by_process(find(&set->progs, attachment->prog_id), attachment->pid);
	own_by_pins(&set->progs, &prog_kind);
	own_by_pins(&set->progs, &link_kind);
	vec_each(prog, &set->progs)
		add_attachments(prog, &set->attachments);
	to_chains = has_unowned_tail_call(set);
	vec_each(prog, &set->progs)
		if (!ret && prog->owner && (to_chains || set->with_maps))
			ret = pass_on(set, prog, to_chains, err);
	if (set->with_maps) {
		own_by_holders(&set->maps, &map_kind);
		own_by_pins(&set->maps, &map_kind);
	}
	return ret;
}

int ownerships_update(struct ownerships *set, struct error *err)
{
	uint64_t began = now_ns(), pause = MAX(USUAL_PAUSE, USUAL_PAUSE_FACTOR * set->search_time);
	uint32_t next;
	int ret;

	if (!prog_kind.next_id(set->newest_prog, &next) ||
	    (set->with_maps && !map_kind.next_id(set->newest_map, &next)))
		pause = PAUSE_FACTOR_FOR_NEW_OBJECTS * set->search_time;
	if (set->found_at && began < set->found_at + pause)
		return 0;
	ret = search(set, err);
	set->newest_prog = set->progs.len ? set->progs.at[set->progs.len - 1].id : 0;
	set->newest_map = set->maps.len ? set->maps.at[set->maps.len - 1].id : 0;
	set->found_at = now_ns();
	set->search_time = set->found_at - began;
	return ret;
}

void ownerships_warn(struct ownerships *set)
{
	if (set->warned)
		return;
	set->warned = true;
	warn_if_processes_hidden("owners");
	if (*set->attachments.gaps)
		log_warning("%s", set->attachments.gaps);
}

void ownerships_done(struct ownerships *set)
{
	list_done(&set->progs);
	list_done(&set->maps);
	attachments_done(&set->attachments);
}
