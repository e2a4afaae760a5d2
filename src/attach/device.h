/* Attaching to a network device, and detaching. POINT is one of device_points. */
#pragma once

#include "attach/point.h"

/*
 * tcx holds many programs, and PROG is appended. The other points hold one, which is replaced only
 * with OVERWRITE.
 */
int device_attach(const struct attach_point *point, unsigned int device, const struct prog *prog,
		  bool overwrite, struct error *err);

/* Detaches the program at POINT. For tcx, that is the last program in the list. */
int device_detach(const struct attach_point *point, unsigned int device, struct error *err);

/* Fails if this kernel has no tcx. */
int device_check_tcx(struct error *err);
