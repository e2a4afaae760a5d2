/* Integers of up to 128 bits, at any bit of a key or value. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "bitfields are laid out little-endian");

typedef unsigned __int128 u128;
typedef __int128 s128;

static inline bool is_integer_size(uint32_t size)
{
	return size && size <= sizeof(u128) && !(size & (size - 1));
}

static inline bool bytes_are_zero(const unsigned char *bytes, size_t size)
{
	return !size || (!bytes[0] && !memcmp(bytes, bytes + 1, size - 1));
}

static inline u128 low_bits(u128 value, uint64_t width)
{
	return width < 128 ? value & (((u128)1 << width) - 1) : value;
}

static inline s128 sign_extended(u128 value, uint64_t width)
{
	unsigned int spare = (128 - width) % 128;

	return (s128)(value << spare) >> spare;
}

static inline u128 bytes_reversed(u128 value, uint32_t size)
{
	u128 all = (u128)__builtin_bswap64((uint64_t)value) << 64 | __builtin_bswap64(value >> 64);

	return all >> (128 - 8 * size) % 128;
}

static inline u128 bits_load(const unsigned char *bytes, uint64_t offset, uint64_t width)
{
	uint64_t word = 0;
	u128 value = 0;

	bytes += offset / 8;
	offset %= 8;
	/* Constant sizes, which the compiler turns into single loads. */
	if (!offset && width == 64)
		return *(uint64_t *)memcpy(&word, bytes, 8);
	if (!offset && width == 32)
		return *(uint64_t *)memcpy(&word, bytes, 4);
	if (!offset && width == 16)
		return bytes[0] | bytes[1] << 8;
	for (uint64_t done = 0; done < width; done += 8 - offset, offset = 0)
		value |= (u128)(*bytes++ >> offset) << done;
	return low_bits(value, width);
}

static inline void bits_store(unsigned char *bytes, uint64_t offset, uint64_t width, u128 value)
{
	bytes += offset / 8;
	offset %= 8;
	if (!offset && width == 64) {
		memcpy(bytes, &value, 8);
		return;
	}
	if (!offset && width == 32) {
		memcpy(bytes, &value, 4);
		return;
	}
	for (uint64_t done = 0; done < width; done += 8 - offset, offset = 0, bytes++) {
		unsigned int mask = (unsigned int)low_bits(0xff, width - done) << offset;

		*bytes = (*bytes & ~mask) | ((unsigned int)(value >> done) << offset & mask);
	}
}

/* The bits of VALUE as a float of SIZE bytes. */
static inline uint64_t float_bits(double value, uint32_t size)
{
	float narrow = (float)value;
	uint64_t bits = 0;

	return *(uint64_t *)memcpy(&bits, size == sizeof(narrow) ? (void *)&narrow : &value, size);
}
