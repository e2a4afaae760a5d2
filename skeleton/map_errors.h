/* What the probes of "map errors" share with their reader. */
#pragma once

#include <linux/types.h>

#define FAILURE_FRAMES 20
#define MOST_FAILURE_SITES 4096

/* In place of an errno. */
#define EVICTED 0

struct failure_site {
	__u32 map_id;
	__u32 error;		      /* positive, or EVICTED */
	__u64 frames[FAILURE_FRAMES]; /* the innermost first */
};

/* For each CPU. */
struct failure_totals {
	__u64 calls;	  /* that the probes saw, whether they failed or not */
	__u64 noting_ns;  /* the time that noting the failures took */
	__u64 lost;	  /* failures for which the table of sites had no room */
	__u64 own_misses; /* times that the probe on hashes was skipped for its own update */
};
