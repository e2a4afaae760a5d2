/* What is attached to the network devices of our namespace. */
#pragma once

#include "attach/net_progs.h"

/* Of the device INDEX, or with 0 of all. */
int net_progs_find(struct net_progs *net, unsigned int index, struct error *err);
void net_progs_done(struct net_progs *net);
