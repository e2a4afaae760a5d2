/*
 * Probes for the features that this kernel supports. If DEVICE is not 0, they probe what the
 * network device with that ifindex can offload.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

bool feature_prog_type(uint32_t type, unsigned int device);
bool feature_map_type(uint32_t type, unsigned int device);
bool feature_helper(uint32_t prog_type, int helper, unsigned int device);

enum isa_feature {
	LARGE_PROGRAMS,
	BOUNDED_LOOPS,
	ISA_V2,
	ISA_V3,
	ISA_V4
};

bool feature_of_isa(enum isa_feature feature, unsigned int device);

/* Drops or restores the effective capabilities that BPF checks. Returns 0 or a negative errno. */
int feature_act_unprivileged(bool unprivileged);
