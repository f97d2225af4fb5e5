// SPDX-License-Identifier: MIT
/* Draws a list of accesses, with the distributions of the memcached client. */
#include "workload/replay/access-list.h"

#include <assert.h>

#include "loadgen/memcached/random.h"

struct drawing {
	const struct list_options *options;
	struct random random;
	uint64_t pages, hot;
	uint64_t cursor; /* of a scan or a loop */
	uint32_t *page_of_rank;
};

/* Hot pages that were neighbours would favour a policy that keeps a young page's neighbours. */
static uint32_t *scatter(struct random *random, uint64_t pages)
{
	uint32_t *order = xcalloc(pages, sizeof(*order));

	for (uint64_t i = 0; i < pages; i++) {
		uint64_t other = random_in(random, (struct range){ 0, i });

		order[i] = order[other];
		order[other] = i;
	}
	return order;
}

static uint32_t ranked(const struct drawing *drawing, uint64_t rank, bool hot)
{
	return drawing->page_of_rank[rank] | (hot ? ACCESS_HOT : 0);
}

static uint32_t draw_hot_or_cold(struct drawing *it, uint64_t index)
{
	const struct list_options *options = it->options;
	bool hot = random_chance(&it->random, options->hot_reads);
	uint64_t moves = options->pattern == PATTERN_MOVING ? index / options->move : 0;

	if (!hot && options->pattern == PATTERN_SCAN)
		return ranked(it, it->hot + it->cursor++ % (it->pages - it->hot), false);
	return ranked(it, random_hot_or_cold(&it->random, it->pages, it->hot, hot, moves), hot);
}

static uint32_t draw(struct drawing *it, uint64_t index)
{
	uint64_t rank;

	switch (it->options->pattern) {
	case PATTERN_UNIFORM:
		return random_draw(&it->random) % it->pages;
	case PATTERN_LOOP:
		return it->cursor++ % it->options->loop;
	case PATTERN_ZIPF:
		rank = random_zipf(&it->random, (struct range){ 1, it->pages },
				   it->options->zipf_exponent);
		return ranked(it, rank - 1, rank <= it->hot);
	case PATTERN_GAUSSIAN:
		rank = random_gaussian(&it->random, (struct range){ 0, it->pages - 1 }, 0, 0);
		return ranked(it, rank, rank - (it->pages - it->hot) / 2 < it->hot);
	default:
		return draw_hot_or_cold(it, index);
	}
}

static int by_uses(const void *a, const void *b, void *uses)
{
	uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
	const uint32_t *of = uses;

	if (of[left] != of[right])
		return of[left] > of[right] ? -1 : 1;
	return left < right ? -1 : 1;
}

/* A trace's hot pages are those that it uses most. */
static void copy_trace(struct drawing *it, const uint32_t *trace, uint64_t count, uint32_t *list)
{
	auto_free uint32_t *uses = xcalloc(it->pages, sizeof(*uses));

	for (uint64_t i = 0; i < count; i++)
		uses[access_page(trace[i])]++;
	qsort_r(it->page_of_rank, it->pages, sizeof(uint32_t), by_uses, uses);
	for (uint64_t rank = 0; rank < it->pages; rank++)
		uses[it->page_of_rank[rank]] = rank < it->hot ? ACCESS_HOT : 0;
	for (uint64_t i = 0; i < count; i++)
		list[i] = trace[i] | uses[access_page(trace[i])];
}

void list_generate(const struct list_options *options, const uint32_t *trace, uint32_t *accesses)
{
	const struct list_shape shape = list_shape_of(options);
	struct drawing it = { options, .pages = shape.fill };
	uint64_t count = shape.warm_up + shape.count;
	uint32_t *list = accesses + shape.fill;

	assert(it.pages >= 2);
	random_seed(&it.random, options->seed);
	it.hot = hot_set_size(it.pages, options->hot_pages);
	it.page_of_rank = scatter(&it.random, it.pages);
	for (uint64_t page = 0; page < it.pages; page++)
		accesses[page] = page | ACCESS_WRITES;
	if (options->pattern == PATTERN_TRACE)
		copy_trace(&it, trace, count, list);
	else
		for (uint64_t i = 0; i < count; i++)
			list[i] = draw(&it, i);
	/* Last, so that the share of writes does not change which pages are used. */
	for (uint64_t i = 0; options->writes && i < count; i++)
		list[i] |= random_chance(&it.random, options->writes) ? ACCESS_WRITES : 0;
	free(it.page_of_rank);
}
