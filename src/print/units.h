/* Sizes and times as short text for people. */
#pragma once

struct short_text {
	char text[24];
};

/* Such as "512B" or "79.0M", in powers of 1,024. */
struct short_text bytes_text(double bytes);

/* The local time, such as "14:05:09", of a number of seconds since 1970. */
struct short_text time_of_day(double timestamp);
