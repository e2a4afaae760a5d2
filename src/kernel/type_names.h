/*
 * The names of the kernel's types of program, map, link and attachment. They are libbpf's, plus
 * those that are newer than the oldest libbpf that we build with. Each function returns NULL for a
 * number that it does not know.
 */
#pragma once

#include <stdint.h>

/* These are newer than our headers. */
#define MAP_TYPE_CGRP_STORAGE 32
#define MAP_TYPE_ARENA 33
#define MAP_TYPE_INSN_ARRAY 34
#define MAP_TYPE_RHASH 35
#define LINK_TYPE_NETFILTER 10
#define LINK_TYPE_TCX 11
#define LINK_TYPE_UPROBE_MULTI 12
#define LINK_TYPE_NETKIT 13
#define LINK_TYPE_SOCKMAP 14
#define LINK_TYPE_TRACING_MULTI 15
#define ATTACH_STRUCT_OPS 44
#define ATTACH_TCX_INGRESS 46
#define ATTACH_TCX_EGRESS 47
#define ATTACH_NETKIT_PRIMARY 54
#define ATTACH_NETKIT_PEER 55

const char *prog_type_str(uint32_t type);
const char *map_type_str(uint32_t type);
const char *link_type_str(uint32_t type);
const char *attach_type_str(uint32_t type);
