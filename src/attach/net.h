/* What is attached to the network devices of our namespace. */
#pragma once

#include "attach/net_progs.h"

/* Finds the programs on the device with this INDEX, or on all devices if INDEX is 0. */
int net_progs_find(struct net_progs *net, unsigned int index, struct error *err);
void net_progs_done(struct net_progs *net);
