// SPDX-License-Identifier: MIT
#include "support/bitmask.h"

#include "common/text.h"

char *bitmask_to_list(const struct bitmask *mask)
{
	struct text list = {};

	for (unsigned int bit = 0; bit < mask->size; bit++) {
		unsigned int first = bit;

		if (!numa_bitmask_isbitset(mask, bit))
			continue;
		while (numa_bitmask_isbitset(mask, bit + 1))
			bit++;
		text_addf(&list, "%s%u", list.length ? "," : "", first);
		if (bit > first)
			text_addf(&list, "-%u", bit);
	}
	return text_steal(&list);
}
