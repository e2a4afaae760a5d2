/* Attaching to a network device, and detaching. POINT is one of device_points. */
#pragma once

#include "attach/point.h"

/* tcx holds many programs, and the other points hold one. */
enum placement {
	PLACE_LAST,    /* fails if the point holds one program and is taken */
	PLACE_INSTEAD, /* replaces that one program; for tcx it is like PLACE_LAST */
	PLACE_FIRST,   /* only for tcx */
};

int device_attach(const struct attach_point *point, unsigned int device, const struct prog *prog,
		  enum placement placement, struct error *err);

/* Detaches the program at POINT. For tcx, that is the last program in the list. */
int device_detach(const struct attach_point *point, unsigned int device, struct error *err);

/* Fails if this kernel has no tcx. */
int device_check_tcx(struct error *err);
