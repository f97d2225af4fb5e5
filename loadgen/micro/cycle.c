// SPDX-License-Identifier: MIT
/* Computes and writes the cycle of pointers that chase follows. */
#include "loadgen/micro/cycle.h"

struct cycle cycle_in(void *region, uint64_t size)
{
	uint64_t lines = size / CYCLE_LINE;

	return (struct cycle){ region, lines, 64 - __builtin_clzll((lines - 1) | 1) };
}

/* It is its own inverse, and hides the short periods in the low bits of the step below. */
static uint64_t fold(const struct cycle *cycle, uint64_t x)
{
	return x ^ x >> (cycle->bits + 1) / 2;
}

/*
 * With a = 1 (mod 4) and c odd, a * x + c visits every number modulo a power of two (Hull and
 * Dobell, 1962). Stepping over those beyond the region leaves one cycle through the rest.
 */
uint64_t cycle_next(const struct cycle *cycle, uint64_t line)
{
	uint64_t x = fold(cycle, line), mask = (UINT64_C(1) << cycle->bits) - 1;

	do
		x = (x * 6364136223846793005 + 1442695040888963407) & mask;
	while (fold(cycle, x) >= cycle->lines);
	return fold(cycle, x);
}

void cycle_link(const struct cycle *cycle, uint64_t first, uint64_t end)
{
	for (uint64_t line = first; line < end; line++)
		*(void **)cycle_line(cycle, line) = cycle_line(cycle, cycle_next(cycle, line));
}
