/* What the objects with maps share. */
#pragma once

#include "tests/bpf/known.h"

#define MAP(name, kind, entries, key_type, value_type, ...) \
	struct {                                            \
		__uint(type, BPF_MAP_TYPE_##kind);          \
		__uint(max_entries, entries);               \
		__type(key, key_type);                      \
		__type(value, value_type);                  \
		__VA_ARGS__                                 \
	} name SEC(".maps")

#define NO_PREALLOC __uint(map_flags, BPF_F_NO_PREALLOC);

enum action {
	PASS,
	DROP
};

struct prefix {
	__u32 prefixlen;
	__be32 addr;
};

struct rule {
	enum action action;
	__be16 port;
	__u16 weight;
};
