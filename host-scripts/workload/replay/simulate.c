// SPDX-License-Identifier: MIT
/* Both simulators take a time that is linear in the length of the list. */
#include "workload/replay/simulate.h"

#define NOT_KEPT UINT32_MAX
#define NEVER 0 /* as the time of a next use, since that comes after some other */
#define LEVELS 5

_Static_assert(UINT64_C(1) << (6 * LEVELS) > MAX_ACCESSES, "a time set is too small");

/* The kept pages form a ring, through one more entry that stands for no page. */
struct ring_entry {
	uint32_t newer, older;
};

static void ring_remove(struct ring_entry *ring, uint32_t page)
{
	ring[ring[page].newer].older = ring[page].older;
	ring[ring[page].older].newer = ring[page].newer;
	ring[page].newer = NOT_KEPT;
}

uint64_t simulate_lru(const uint32_t *accesses, struct list_shape shape, uint64_t kept)
{
	auto_free struct ring_entry *ring = xcalloc(shape.fill + 1, sizeof(*ring));
	uint32_t head = shape.fill;
	uint64_t misses = 0;

	memset(ring, 0xff, shape.fill * sizeof(*ring));
	ring[head] = (struct ring_entry){ head, head };
	for (uint64_t i = 0; i < list_length(shape); i++) {
		uint32_t page = access_page(accesses[i]);
		bool hit = ring[page].newer != NOT_KEPT;

		misses += !hit && i >= shape.fill + shape.warm_up;
		if (hit || !kept)
			ring_remove(ring, hit ? page : ring[head].newer);
		else
			kept--;
		ring[page] = (struct ring_entry){ head, ring[head].older };
		ring[ring[head].older].newer = page;
		ring[head].older = page;
	}
	return misses;
}

/* A bit for each time. Above that, a bit for each word of the level below that is not 0. */
struct time_set {
	uint64_t *levels[LEVELS];
};

static void times_add(struct time_set *set, uint32_t time)
{
	for (int level = 0; level < LEVELS; level++, time /= 64)
		set->levels[level][time / 64] |= UINT64_C(1) << time % 64;
}

/* Returns whether it was there. */
static bool times_remove(struct time_set *set, uint32_t time)
{
	if (!(set->levels[0][time / 64] >> time % 64 & 1))
		return false;
	for (int level = 0; level < LEVELS; level++, time /= 64)
		if (set->levels[level][time / 64] &= ~(UINT64_C(1) << time % 64))
			break;
	return true;
}

static uint32_t times_last(const struct time_set *set)
{
	uint32_t time = 0;

	for (int level = LEVELS; level--;)
		time = 64 * time + 63 - __builtin_clzll(set->levels[level][time]);
	return time;
}

static uint32_t *find_next_uses(const uint32_t *list, struct list_shape shape)
{
	auto_free uint32_t *upcoming = xcalloc(shape.fill, sizeof(*upcoming));
	uint32_t *next = xcalloc(shape.count + 1, sizeof(*next));

	for (uint64_t i = shape.count; i--;) {
		next[i] = upcoming[access_page(list[i])];
		upcoming[access_page(list[i])] = i;
	}
	return next;
}

/* A kept page is known by the time of its next use. Those that have none are only counted. */
uint64_t simulate_optimum(const uint32_t *accesses, struct list_shape shape, uint64_t kept)
{
	auto_free uint32_t *next = find_next_uses(accesses + shape.fill + shape.warm_up, shape);
	uint64_t misses = 0, useless = 0;
	struct time_set wanted;

	for (int level = 0; level < LEVELS; level++)
		wanted.levels[level] =
			xcalloc((shape.count >> 6 * (level + 1)) + 1, sizeof(uint64_t));
	for (uint64_t now = 0; now < shape.count; now++) {
		bool hit = times_remove(&wanted, now);

		if (!hit && kept) {
			kept--;
		} else if (!hit) {
			misses++;
			if (useless)
				useless--;
			else
				times_remove(&wanted, times_last(&wanted));
		}
		if (next[now] == NEVER)
			useless++;
		else
			times_add(&wanted, next[now]);
	}
	for (int level = 0; level < LEVELS; level++)
		free(wanted.levels[level]);
	return misses;
}
