/*
 * Large libraries are loaded with dlopen() when they are first needed. Linking them normally would
 * make every command several times slower to start. The static binary does link them in, because it
 * must run without other files.
 *
 * The files that include this header are compiled a second time for the static binary, with
 * STATIC_BUILD defined.
 */
#pragma once

#include "base/error.h"

#ifdef STATIC_BUILD

#define library_open(soname) true
#define DYNAMIC(function) (&function)

#else

#include <dlfcn.h>

#define AS_TEXT(word) #word

/* SONAME is a macro from the Makefile, such as HAVE_CAPSTONE. */
#define library_open(soname) dlopen(AS_TEXT(soname), RTLD_NOW | RTLD_GLOBAL)

/* A function of a library that is open: DYNAMIC(cs_open)(...). */
#define DYNAMIC(function) ((typeof(&function))dlsym(RTLD_DEFAULT, #function))

#endif

/* For a library that was not built in, or is not installed. */
#define fail_no_library(err, name, purpose)                                                        \
	hint(err, fail(err, -EOPNOTSUPP, purpose " needs the library " name ", which is missing"), \
	     "install it; 'bpfgauge version' shows whether this build can use it")
