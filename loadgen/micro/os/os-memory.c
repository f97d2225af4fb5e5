// SPDX-License-Identifier: MIT
/* Measures memory bandwidth and latency. Volatile keeps the loops as they are written. */
#include <sys/mman.h>

#include "loadgen/micro/cycle.h"
#include "loadgen/micro/os/os.h"

#define LOADS_AT_ONCE 1024

struct sweep {
	const struct timing *timing;
	uint64_t *memory; /* for a copy, the target follows */
};

void os_read_words(const void *memory, uint64_t size)
{
	const volatile uint64_t *words = memory;

#pragma GCC unroll 8
	for (uint64_t i = 0; i < size / sizeof(*words); i++)
		(void)words[i];
}

static void write_words(volatile uint64_t *words, uint64_t count)
{
#pragma GCC unroll 8
	for (uint64_t i = 0; i < count; i++)
		words[i] = 1;
}

static void copy_words(volatile uint64_t *to, const volatile uint64_t *from, uint64_t count)
{
#pragma GCC unroll 8
	for (uint64_t i = 0; i < count; i++)
		to[i] = from[i];
}

static int sweep_over(void *context, uint64_t count)
{
	const struct sweep *sweep = context;
	uint64_t size = sweep->timing->size, words = size / sizeof(uint64_t);

	while (count--) {
		if (sweep->timing->how == COPY_LIBC)
			memcpy(sweep->memory + words, sweep->memory, size);
		else if (sweep->timing->how == COPY_HAND)
			copy_words(sweep->memory + words, sweep->memory, words);
		else if (sweep->timing->how == SWEEP_READ)
			os_read_words(sweep->memory, size);
		else
			write_words(sweep->memory, words);
		__asm__ volatile("" ::: "memory");
	}
	return 0;
}

int os_sweep(struct timing *timing)
{
	uint64_t size =
		timing->size * (timing->how == COPY_LIBC || timing->how == COPY_HAND ? 2 : 1);
	struct error unused;
	struct sweep sweep = { timing, work_map(size, &unused) };
	int result;

	if (!sweep.memory)
		return -1;
	/* Until it is written, it is all one page of zeroes. */
	memset(sweep.memory, 1, size);
	timing->bytes = timing->size;
	result = os_time_loop(timing, sweep_over, &sweep);
	munmap(sweep.memory, size);
	return result;
}

static int follow(void *context, uint64_t count)
{
	void **at = context;

	*at = cycle_follow(*at, count * LOADS_AT_ONCE);
	return 0;
}

int os_chase(struct timing *timing)
{
	struct error unused;
	struct cycle cycle = cycle_in(work_map(timing->size, &unused), timing->size);
	void *at = cycle.region;
	int result;

	if (!at)
		return -1;
	cycle_link(&cycle, 0, cycle.lines);
	result = os_time(timing, &(struct timed){ &at, { { follow, 1.0 / LOADS_AT_ONCE } } });
	munmap(cycle.region, timing->size);
	return result;
}
