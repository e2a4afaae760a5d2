/* Choosing a method for each target, by trying. */
#pragma once

#include "profile/profile.h"

int choose_methods(struct profile *profile, struct error *err);

/* Does nothing to one that is not open. */
void method_close(struct method *method);
