/* ATTACH_TYPE as an argument. The field is a pointer to a const struct attach_point. */
#pragma once

#include "attach/point.h"
#include "cli/command.h"

extern const struct param_type param_socket_point, param_cgroup_point, param_device_point;
