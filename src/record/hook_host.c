#include "record/hook_host.h"

#include <bpf/bpf.h>
#include <bpfgauge/hooks.h>

#include "base/library.h"
#include "base/text.h"
#include "base/tool.h"
#include "record/call_graph.h"

struct last_seen {
	void *in_kernel, *on_host;
};

void hook_host_init(struct hook_host *host, const struct object_file *file, bool no_mount)
{
	*host = (struct hook_host){ .file = file, .no_mount = no_mount };
	variables_find(&host->variables, file->object);
	vec_each(variable, &host->variables) {
		size_t size;
		const char *initial = bpf_map__initial_value(variable->map, &size);

		*vec_add(&host->seen) =
			(struct last_seen){ .in_kernel = xmemdup(initial + variable->offset,
								 variable->size),
					    .on_host = xcalloc(1, variable->size) };
	}
}

void hook_host_done(struct hook_host *host)
{
	vec_each(seen, &host->seen) {
		free(seen->in_kernel);
		free(seen->on_host);
	}
	vec_done(&host->seen);
	vec_done(&host->variables);
}

void hook_host_names(const struct hook_host *host, struct strings *names)
{
	struct bpf_map *map;

	bpf_object__for_each_map(map, host->file->object)
		strings_add(names, must(strdup(bpf_map__name(map))));
	vec_each(variable, &host->variables)
		strings_add(names, must(strdup(variable->name)));
}

#ifdef STATIC_BUILD

/* A static C library cannot safely load code that was linked with the machine's own. */
int hook_host_load(struct hook_host *host, int library, struct error *err)
{
	return hint(err,
		    fail(err, -ENOEXEC, "%s has hooks, and the static bpfgauge cannot load them",
			 host->file->path),
		    "use the package or the build from 'make'; files with no hooks work here");
}

#else

int hook_host_load(struct hook_host *host, int library, struct error *err)
{
	auto_free char *path = memory_file_path(library);
	void *handle = dlopen(path, RTLD_NOW);
	const char *cause;

	host->symbols = handle ? dlsym(handle, HOST_TABLE) : NULL;
	if (host->symbols)
		return 0;
	cause = dlerror();
	return hint(
		err,
		fail(err, -ENOEXEC, "cannot load the hooks of %s: %s", host->file->path,
		     starts_with(cause, path) ? cause + strlen(path) + 2 : cause),
		"hooks can call libc, libm and the perf_map_ functions; --clang-opt -lNAME adds a library");
}

#endif

static const struct host_symbol *symbol_named(const struct hook_host *host, const char *name)
{
	for (const struct host_symbol *symbol = host->symbols; symbol->name; symbol++)
		if (streq(symbol->name, name))
			return symbol;
	return NULL;
}

/*
 * Copies a variable between the kernel and the host hooks, but only if it has changed, because a
 * pointer to a string has a different value on each side. No program is attached while a host hook
 * runs, so there is no race.
 */
static int sync_variable(const struct hook_host *host, size_t index, bool to_hooks,
			 struct error *err)
{
	const struct variable *variable = &host->variables.at[index];
	const struct host_symbol *own = symbol_named(host, variable->name);
	const struct last_seen *seen = &host->seen.at[index];
	int fd = bpf_map__fd(variable->map), zero = 0, ret;
	auto_free char *section = NULL;

	if (!own || own->size != variable->size ||
	    (!to_hooks && !memcmp(own->address, seen->on_host, own->size)))
		return 0;
	section = xcalloc(1, bpf_map__value_size(variable->map));
	ret = bpf_map_lookup_elem(fd, &zero, section);
	if (!ret && to_hooks && memcmp(section + variable->offset, seen->in_kernel, own->size) != 0)
		memcpy(own->address, section + variable->offset, own->size);
	if (!ret && !to_hooks) {
		memcpy(section + variable->offset, own->address, own->size);
		ret = bpf_map_update_elem(fd, &zero, section, BPF_ANY);
	}
	memcpy(seen->in_kernel, section + variable->offset, own->size);
	memcpy(seen->on_host, own->address, own->size);
	return ret ? fail_sys(err, ret, "cannot share the variable %s with the hooks", own->name) :
		     0;
}

static int sync_variables(const struct hook_host *host, bool to_hooks, struct error *err)
{
	int ret = 0;

	for (size_t i = 0; !ret && i < host->variables.len; i++)
		ret = sync_variable(host, i, to_hooks, err);
	return ret;
}

int hook_host_run(struct hook_host *host, enum hook hook, struct error *err)
{
	auto_free char *section = xasprintf(HOOK_SECTION "%s", hook_names[hook]);
	int ret = sync_variables(host, true, err);

	for (const struct host_symbol *symbol = host->symbols; !ret && symbol->name; symbol++)
		if (streq(symbol->name, section))
			((void (*)(void *))symbol->address)(host);
	if (!ret && (fflush(NULL) || ferror(stdout)))
		return fail_sys(err, -errno, "cannot write what the hook %s printed",
				hook_names[hook]);
	return ret ?: sync_variables(host, false, err);
}

/* The descriptor of the map that a hook knows by ADDRESS. */
static int map_at(const struct hook_host *host, const void *address)
{
	for (const struct host_symbol *symbol = host ? host->symbols : NULL; symbol && symbol->name;
	     symbol++)
		if (symbol->address == address)
			return bpf_object__find_map_fd_by_name(host->file->object, symbol->name);
	return -EINVAL;
}

int perf_map_update_elem(void *ctx, const void *map, const void *key, const void *value,
			 unsigned long flags)
{
	int fd = map_at(ctx, map);

	return fd < 0 ? fd : bpf_map_update_elem(fd, key, value, flags);
}

int perf_map_lookup_elem(void *ctx, const void *map, const void *key, void *value)
{
	int fd = map_at(ctx, map);

	return fd < 0 ? fd : bpf_map_lookup_elem(fd, key, value);
}

int perf_map_get_next_key(void *ctx, const void *map, const void *key, void *next_key)
{
	int fd = map_at(ctx, map);

	return fd < 0 ? fd : bpf_map_get_next_key(fd, key, next_key);
}

int perf_map_pin(void *ctx, const void *map, const char *path)
{
	const struct hook_host *host = ctx;
	int fd = map_at(host, map);
	struct error ignored;

	return fd < 0 ? fd : pin_one(fd, path, host->no_mount, &ignored);
}
