/* Attaching to a network device, and detaching. POINT is one of device_points. */
#pragma once

#include "attach/point.h"

/* tcx takes many programs, and puts this one last. The others take one, unless it OVERWRITEs. */
int device_attach(const struct attach_point *point, unsigned int device, const struct prog *prog,
		  bool overwrite, struct error *err);

/* From tcx, the last. */
int device_detach(const struct attach_point *point, unsigned int device, struct error *err);

/* Fails if this kernel has no tcx. */
int device_check_tcx(struct error *err);
