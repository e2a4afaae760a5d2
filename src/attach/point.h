/* The attach points that "attach" and "detach" accept, and the program type that each takes. */
#pragma once

#include "kernel/link.h"
#include "kernel/prog.h"

struct attach_point {
	const char *name;
	/* an older name that bpftool also accepts, even as a prefix; or NULL */
	const char *old_name;
	uint32_t type; /* an enum bpf_attach_type; for XDP, its flags */
	uint32_t prog_type;
};

/* Each ends with a null name. */
extern const struct attach_point socket_points[], cgroup_points[], device_points[];

static inline bool is_tcx(const struct attach_point *point)
{
	return point->type == ATTACH_TCX_INGRESS || point->type == ATTACH_TCX_EGRESS;
}

int attach_point_check(const struct attach_point *point, const struct prog *prog,
		       struct error *err);
