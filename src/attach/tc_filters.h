/* The BPF filters and actions of tc. */
#pragma once

#include "attach/net_progs.h"
#include "attach/netlink.h"

/* Adds them to each of the devices, which are in the order of their indices. */
int tc_filters_find(struct net_progs *net, int socket, struct error *err);
