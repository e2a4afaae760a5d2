/*
 * Large libraries are opened when they are first needed. Linked in, they would make every command
 * take several times as long to start.
 */
#pragma once

#include <dlfcn.h>

#include "base/error.h"

#define AS_TEXT(word) #word

/* SONAME is a macro from the Makefile, such as HAVE_CAPSTONE. */
#define library_open(soname) dlopen(AS_TEXT(soname), RTLD_NOW | RTLD_GLOBAL)

/* A function of a library that is open: DYNAMIC(cs_open)(...). */
#define DYNAMIC(function) ((typeof(&function))dlsym(RTLD_DEFAULT, #function))

/* For one that was not built in, or is not installed. */
#define fail_no_library(err, name, purpose)                                                        \
	hint(err, fail(err, -EOPNOTSUPP, purpose " needs the library " name ", which is missing"), \
	     "install it; 'bpfgauge version' shows whether this build can use it")
