/* The conditions of "where", such as "key.saddr == 10.0.0.0/8, value.packets > 100". */
#pragma once

#include "base/filter_reader.h"
#include "value/rank.h"

/* A zeroed struct holds for every entry. A parsed one borrows the types of its schema. */
struct where {
	VEC(struct where_condition {
		struct ranker ranker;
		struct ranker ipv6; /* that shares a union with an IPv4 field; otherwise zeroed */
		enum filter_operator comparison;
		bool or_next;
		long prefix_length;	 /* in bits, if the word is a prefix; otherwise -1 */
		unsigned char *constant; /* the word's rank */
		unsigned char *rank;	 /* room for an entry's */
	}) conditions;
};

/* A fault is wrong usage, and the error's detail points at it. */
int where_parse(struct where *where, const struct schema *schema, const char *text,
		struct error *err);

bool where_holds(const struct where *where, const void *key, const void *values);

void where_done(struct where *where);
