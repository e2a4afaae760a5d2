/* What programs' return values mean. */
#pragma once

#include <stdint.h>

/* Such as "XDP_DROP", or NULL if a program of PROG_TYPE gives this value no name. */
const char *retval_name(uint32_t prog_type, int64_t retval);
