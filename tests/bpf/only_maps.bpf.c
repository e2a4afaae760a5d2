/* An object with a map and no program. */
#include "tests/bpf/maps.h"

MAP(shared, HASH, 4, __u32, __u32);
