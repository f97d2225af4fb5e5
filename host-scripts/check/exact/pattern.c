// SPDX-License-Identifier: MIT
/* Makes patterns of pages, and goes through them. */
#include "check/exact/pattern.h"

bool *pattern_of_runs(struct exact *exact, size_t longest)
{
	bool *pattern = guest_array(exact, bool), chosen = dice_roll(&exact->dice, 2);

	for (size_t first = 0, count; first < exact->ram.pages; first += count, chosen = !chosen) {
		count = dice_roll(&exact->dice, 2) ? 1 : 1 + dice_roll(&exact->dice, longest);
		count = MIN(count, exact->ram.pages - first);
		memset(pattern + first, chosen, count);
	}
	return pattern;
}

void pattern_complement(const struct exact *exact, bool *pattern)
{
	for (size_t page = 0; page < exact->ram.pages; page++)
		pattern[page] = !pattern[page];
}

size_t pattern_next_run(const struct exact *exact, const bool *pattern, size_t *first)
{
	size_t count = 0;

	while (*first < exact->ram.pages && !pattern[*first])
		++*first;
	while (*first + count < exact->ram.pages && pattern[*first + count])
		count++;
	return count;
}

unsigned int *pattern_of_phases(struct exact *exact, unsigned int period)
{
	unsigned int *phases = guest_array(exact, unsigned int);

	for (size_t page = 0; page < exact->ram.pages; page++)
		phases[page] = dice_roll(&exact->dice, period);
	return phases;
}
