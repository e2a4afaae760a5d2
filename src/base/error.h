/* An error is a negative errno, described once, where its cause is known, with a way out. */
#pragma once

#include <errno.h>
#include <stdbool.h>

/* The kernel's own "not supported", which leaks through the bpf system call. */
#define ENOTSUPP 524

struct error {
	bool usage;  /* the command line is at fault */
	bool no_key; /* a map lacks the key, which has an exit status of its own */
	char message[1024];
	char hint[1024];   /* the next step; may be empty */
	char detail[2048]; /* lines from elsewhere, such as the verifier's last; may be empty */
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

/* Adds the next step to the error just described: return hint(err, fail(err, ...), "try ..."). */
#define hint(err, failure, ...)               \
	({                                    \
		int failure_ = (failure);     \
		error_hint(err, __VA_ARGS__); \
		failure_;                     \
	})

/* Puts a place before the message of a callee's failure: "rules.txt line 3: ...". */
#define within(err, failure, ...)               \
	({                                      \
		int inner_ = (failure);         \
		error_prefix(err, __VA_ARGS__); \
		inner_;                         \
	})

void error_describe(struct error *err, bool usage, int code, const char *format, ...)
	printf_like(4);
void error_hint(struct error *err, const char *format, ...) printf_like(2);
void error_prefix(struct error *err, const char *format, ...) printf_like(2);

/* Keeps the last lines of LOG as the error's detail. */
void error_keep_tail(struct error *err, const char *log);
