/*
 * Error reporting, and the conventions of src/base. This directory holds the utilities that all
 * other code uses: memory, files, text, JSON, signals and child processes.
 *
 * A function that can fail returns a negative errno and takes a struct error, which its caller
 * owns. The function that knows the cause describes it once, with fail(), fail_sys() or
 * fail_usage(), and can suggest a fix with hint(). Its callers pass the code up, and can add
 * context with within(). log_error() in log.h prints the result.
 *
 * Resources are released when their variable goes out of scope (cleanup.h), so a function can
 * return at any point. take_ptr() and take_fd() move ownership out of a scope. Allocation never
 * returns an error: if memory runs out, the process exits (alloc.h).
 */
#pragma once

#include <errno.h>
#include <stdbool.h>

/* The kernel's own "not supported", which leaks through the bpf system call. */
#define ENOTSUPP 524

struct error {
	bool usage;  /* the command line is wrong */
	bool no_key; /* a key is not in the map; this has its own exit status */
	char message[1024];
	char hint[1024];   /* the next step; may be empty */
	char detail[2048]; /* quoted lines, such as the end of the verifier log; may be empty */

	/* What bpftool's callers look for in this case; see like_bpftool(). */
	char bpftool_text[256]; /* empty if they get our message */
	int bpftool_status;	/* 0 for its usual one */
};

#define printf_like(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Describes an error, and evaluates to CODE. */
#define fail(err, code, ...) (error_describe(err, false, 0, __VA_ARGS__), (code))

/* Describes wrong usage, and evaluates to -EINVAL. */
#define fail_usage(err, ...) (error_describe(err, true, 0, __VA_ARGS__), -EINVAL)

/* Like fail(), and appends the system's text for CODE, which may be -errno. */
#define fail_sys(err, code, ...)                                \
	({                                                      \
		int code_ = (code);                             \
		error_describe(err, false, code_, __VA_ARGS__); \
		code_ < 0 ? code_ : -EIO;                       \
	})

/* Adds a suggested fix to the error: return hint(err, fail(err, ...), "try ..."). */
#define hint(err, failure, ...)               \
	({                                    \
		int failure_ = (failure);     \
		error_hint(err, __VA_ARGS__); \
		failure_;                     \
	})

/* Adds context in front of a callee's error message: "rules.txt line 3: ...". */
#define within(err, failure, ...)               \
	({                                      \
		int inner_ = (failure);         \
		error_prefix(err, __VA_ARGS__); \
		inner_;                         \
	})

/*
 * Adds the text and exit status that bpftool has for this failure. They are used only when we run
 * under its name. The status is often a negative errno.
 */
#define like_bpftool(err, failure, status, ...)               \
	({                                                    \
		int ours_ = (failure);                        \
		error_like_bpftool(err, status, __VA_ARGS__); \
		ours_;                                        \
	})

void error_like_bpftool(struct error *err, int status, const char *format, ...) printf_like(3);
void error_describe(struct error *err, bool usage, int code, const char *format, ...)
	printf_like(4);
void error_hint(struct error *err, const char *format, ...) printf_like(2);
void error_prefix(struct error *err, const char *format, ...) printf_like(2);

/* Keeps the last lines of LOG as the error's detail. */
void error_keep_tail(struct error *err, const char *log);
