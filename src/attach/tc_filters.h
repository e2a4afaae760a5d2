/* The BPF filters and actions of tc. */
#pragma once

#include "attach/net_progs.h"
#include "attach/netlink.h"

/* Adds the filters and actions to NET's devices, which must be sorted by index. */
int tc_filters_find(struct net_progs *net, int socket, struct error *err);
