// SPDX-License-Identifier: MIT
/* Tests the lists of accesses, and both simulators against answers found by brute force. */
#include "workload/replay/replay.h"

#include <math.h>

#include "host/cgroup.h"
#include "tests/unit/planned.h"
#include "workload/replay/simulate.h"

#define FEW_PAGES 7
#define FEW_ACCESSES 200
#define IMPOSSIBLE 1000000

/* Tries every set of pages to start with, and every victim. A set is a mask. */
static uint64_t try_everything(const uint32_t *list, size_t count, int pages, int kept)
{
	uint64_t from[1 << FEW_PAGES] = {}, best = IMPOSSIBLE;

	while (count--) {
		unsigned int bit = 1U << access_page(list[count]);
		uint64_t before[1 << FEW_PAGES];

		for (unsigned int set = 0; set < 1U << pages; set++) {
			before[set] = set & bit ? from[set] : IMPOSSIBLE;
			for (unsigned int victim = 1; !(set & bit) && victim <= set; victim <<= 1)
				if (set & victim)
					before[set] =
						MIN(before[set], 1 + from[(set ^ victim) | bit]);
		}
		memcpy(from, before, sizeof(*from) << pages);
	}
	for (unsigned int set = 0; set < 1U << pages; set++)
		if (__builtin_popcount(set) == kept)
			best = MIN(best, from[set]);
	return best;
}

/* An access misses if as many other pages as fit have been used since that page was. */
static uint64_t count_distances(const uint32_t *list, struct list_shape shape, int kept)
{
	uint64_t misses = 0;

	for (size_t i = shape.fill + shape.warm_up; i < list_length(shape); i++) {
		unsigned int others = 0;

		for (size_t at = i - 1; access_page(list[at]) != access_page(list[i]); at--)
			others |= 1U << access_page(list[at]);
		misses += __builtin_popcount(others) >= kept;
	}
	return misses;
}

static void both_simulators_agree_with_brute_force(void **state)
{
	uint64_t seed = 20270101, gains = 0;

	for (int trial = 0; trial < 3000; trial++) {
		const struct list_shape shape = { 2 + next_random(&seed) % (FEW_PAGES - 1),
						  next_random(&seed) % 8,
						  next_random(&seed) %
							  (trial % 10 ? 20 : FEW_ACCESSES) };
		int kept = 1 + (int)(next_random(&seed) % shape.fill);
		uint32_t list[FEW_PAGES + 8 + FEW_ACCESSES];
		uint64_t lru, optimum;

		for (size_t i = 0; i < list_length(shape); i++)
			list[i] = (i < shape.fill ? i : next_random(&seed) % shape.fill) |
				  (next_random(&seed) & (ACCESS_HOT | ACCESS_WRITES));
		lru = simulate_lru(list, shape, kept);
		optimum = simulate_optimum(list, shape, kept);
		assert_int_equal(lru, count_distances(list, shape, kept));
		assert_int_equal(optimum, try_everything(list + shape.fill + shape.warm_up,
							 shape.count, (int)shape.fill, kept));
		gains += lru > optimum;
	}
	assert_true(gains > 1000);
}

static struct list_shape shape;
static uint32_t *accesses;

/* Returns the measured part. */
static const uint32_t *generate(const char *line)
{
	auto_free char *text = xasprintf("[guest]\nkind = bare\n[phase a]\ntouch = %s\n", line);

	make_plan(text);
	shape = list_shape_of(&replay_of(phase_at(0))->options);
	accesses = xrealloc(accesses, list_length(shape) * sizeof(*accesses));
	list_generate(&replay_of(phase_at(0))->options, NULL, accesses);
	return accesses + shape.fill + shape.warm_up;
}

static double share_with(const uint32_t *list, uint32_t flag)
{
	double count = 0;

	for (size_t i = 0; i < shape.count; i++)
		count += !!(list[i] & flag);
	return count / (double)shape.count;
}

static size_t count_pages(const uint32_t *list, size_t count, bool hot)
{
	auto_free bool *seen = xcalloc(shape.fill, sizeof(bool));
	size_t pages = 0;

	for (size_t i = 0; i < count; i++) {
		assert_true(access_page(list[i]) < shape.fill);
		if (!(list[i] & ACCESS_HOT) == hot || seen[access_page(list[i])])
			continue;
		seen[access_page(list[i])] = true;
		pages++;
	}
	return pages;
}

#define SIZED " --pages 1000 --count 200000"

static void each_pattern_has_its_shares(void **state)
{
	const uint32_t *list = generate("hot --hot-pages 10 --hot-reads 70 --writes 30" SIZED);

	assert_near(share_with(list, ACCESS_HOT), 0.7, 0.01);
	assert_near(share_with(list, ACCESS_WRITES), 0.3, 0.02);
	assert_int_equal(count_pages(list, shape.count, true), 100);
	assert_int_equal(count_pages(list, shape.count, false), 900);
	list = generate("uniform" SIZED);
	assert_true(share_with(list, ACCESS_HOT | ACCESS_WRITES) == 0);
	assert_int_equal(count_pages(list, shape.count, false), 1000);
	/* The 250th harmonic number over the 1000th, and three quarters of a deviation. */
	assert_near(share_with(generate("zipf" SIZED), ACCESS_HOT), 6.1007 / 7.4855, 0.01);
	assert_near(share_with(generate("gaussian" SIZED), ACCESS_HOT), erf(0.75 / M_SQRT2), 0.015);
	list = generate("scan --hot-reads 0" SIZED);
	assert_int_equal(count_pages(list, 750, false), 750);
	assert_memory_equal(list, list + 750, 750 * sizeof(*list));
	list = generate("moving --warm-up 0 --move 50000 --hot-pages 10" SIZED);
	assert_int_equal(count_pages(list, 50000, true), 100);
	assert_int_equal(count_pages(list, 100000, true), 200);
	assert_int_equal(count_pages(generate("hot --folio 4" SIZED), shape.count, true), 63);
}

/* It is long enough for every level of the optimum's set of times to have several words. */
static void a_loop_defeats_lru_and_not_the_optimum(void **state)
{
	const uint32_t *list = generate("loop --pages 1000 --count 17000000");

	assert_int_equal(count_pages(list, 2000, false), 550);
	assert_int_equal(simulate_lru(accesses, shape, 549), shape.count);
	assert_int_equal(simulate_lru(accesses, shape, 550), 0);
	assert_near(simulate_optimum(accesses, shape, 500), 17000000.0 * 50 / 549, 0.001);
}

static void only_the_seed_changes_which_pages_are_used(void **state)
{
	uint32_t first[100];
	const uint32_t *list;

	memcpy(first, generate("zipf --seed 5" SIZED), sizeof(first));
	list = generate("ZIPF --seed 5 --writes 50" SIZED);
	for (size_t i = 0; i < ARRAY_SIZE(first); i++)
		assert_int_equal(list[i] & ~ACCESS_WRITES, first[i]);
	assert_memory_not_equal(generate("zipf --seed 6" SIZED), first, sizeof(first));
}

static void on_hardware_a_hot_set_is_larger_than_any_tlb(void **state)
{
	for (uint64_t page = 4 * KIB; page <= 64 * KIB; page *= 16) {
		reset_facts();
		facts.page_size = page;
		assert_int_equal(
			replan("[guest]\nkind = bare\n[lab]\nswap = ram\n[phase a]\ntouch = hot"),
			0);
		assert_true(replay_of(phase_at(0))->options.pages / 4 >=
			    (page == 4 * KIB ? 65536 : 16384));
		assert_int_equal(plan.guest_memory, phase_at(0)->footprint);
		assert_false(phase_at(0)->repeats);
	}
}

static void memory_that_cannot_be_measured_is_not_taken_as_none(void **state)
{
	const struct cgroup gone = { "/gone", -1 };
	struct error error;
	uint64_t bytes;

	assert_int_equal(cgroup_in_use(&gone, &bytes, &error), -1);
	assert_non_null(strstr(error.text, "/gone/memory.stat"));
}

RUN_TESTS(T(both_simulators_agree_with_brute_force), T(each_pattern_has_its_shares),
	  T(a_loop_defeats_lru_and_not_the_optimum), T(only_the_seed_changes_which_pages_are_used),
	  T(on_hardware_a_hot_set_is_larger_than_any_tlb),
	  T(memory_that_cannot_be_measured_is_not_taken_as_none))
