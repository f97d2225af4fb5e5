// SPDX-License-Identifier: MIT
/* Times both simulators on lists of two lengths, beside a sort of the same lists. */
#include <stdio.h>

#include "common/clock.h"
#include "workload/replay/simulate.h"

static int by_value(const void *a, const void *b)
{
	return (*(const uint32_t *)a > *(const uint32_t *)b) -
	       (*(const uint32_t *)a < *(const uint32_t *)b);
}

static double lap(uint64_t *since)
{
	uint64_t before = *since;

	*since = clock_read(CLOCK_PROCESS_CPUTIME_ID);
	return ns_to_sec(*since - before);
}

int main(void)
{
	struct list_options options = { PATTERN_ZIPF, .pages = 262144, .folio = 1,
					.zipf_exponent = 1 };

	puts("| accesses | drawing, s | LRU, s | the optimum, s | qsort(), s |\n|---|---|---|---|---|");
	for (options.count = 10000000; options.count <= 100000000; options.count *= 10) {
		const struct list_shape shape = list_shape_of(&options);
		auto_free uint32_t *list = xcalloc(list_length(shape), sizeof(*list));
		uint64_t since = clock_read(CLOCK_PROCESS_CPUTIME_ID);

		list_generate(&options, NULL, list);
		printf("| %lu | %.2f", (unsigned long)options.count, lap(&since));
		simulate_lru(list, shape, options.pages / 2);
		printf(" | %.2f", lap(&since));
		simulate_optimum(list, shape, options.pages / 2);
		printf(" | %.2f", lap(&since));
		qsort(list, list_length(shape), sizeof(*list), by_value);
		printf(" | %.2f |\n", lap(&since));
	}
	return 0;
}
