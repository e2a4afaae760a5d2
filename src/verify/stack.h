/* The stack that a program uses along its deepest chain of calls. */
#pragma once

#include "object/callees.h"
#include "object/linked_code.h"

/* DEPTHS has each function's own bytes. A callback that runs later starts a chain of its own. */
uint32_t stack_of_deepest_chain(const struct linked_code *code, const uint32_t *depths,
				struct callees *callees, const struct load_request *request);
