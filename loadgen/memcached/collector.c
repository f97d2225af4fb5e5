// SPDX-License-Identifier: MIT
/* Merges the threads' measurements, second by second. */
#include "loadgen/memcached/collector.h"

struct open_second {
	struct open_second *later;
	uint64_t index;
	struct stats stats;
};

void collector_init(struct collector *collector, size_t threads)
{
	memset(collector, 0, sizeof(*collector));
	pthread_mutex_init(&collector->lock, NULL);
	collector->positions = xcalloc(threads, sizeof(*collector->positions));
	collector->threads = threads;
}

static void drop_oldest(struct collector *collector)
{
	struct open_second *oldest = collector->open;

	collector->open = oldest->later;
	free(oldest);
}

void totals_free(struct totals *totals)
{
	for (size_t i = 0; i < EXAMPLE_KINDS; i++)
		strv_free(&totals->examples[i]);
}

void collector_free(struct collector *collector)
{
	while (collector->open)
		drop_oldest(collector);
	totals_free(&collector->totals);
	free(collector->positions);
	pthread_mutex_destroy(&collector->lock);
}

static struct stats *open_second(struct collector *collector, uint64_t index)
{
	struct open_second **link = &collector->open;

	while (*link && (*link)->index < index)
		link = &(*link)->later;
	if (!*link || (*link)->index != index) {
		struct open_second *second = xcalloc(1, sizeof(*second));

		second->index = index;
		second->later = *link;
		*link = second;
	}
	return &(*link)->stats;
}

void collector_add(struct collector *collector, size_t thread, const struct stats *stats,
		   uint64_t next)
{
	uint64_t index;

	pthread_mutex_lock(&collector->lock);
	index = collector->positions[thread];
	stats_merge(open_second(collector, index), stats);
	stats_merge(&collector->totals.stats, stats);
	collector->positions[thread] = next;
	collector->end = MAX(collector->end, index + 1);
	pthread_mutex_unlock(&collector->lock);
}

void collector_add_example(struct collector *collector, enum example_kind kind, const char *text)
{
	struct strv *examples = &collector->totals.examples[kind];

	pthread_mutex_lock(&collector->lock);
	if (examples->count < MAX_EXAMPLES && !strv_contains(examples, text))
		strv_add(examples, text);
	pthread_mutex_unlock(&collector->lock);
}

bool collector_take_second(struct collector *collector, struct stats *stats, uint64_t *index)
{
	bool complete;

	pthread_mutex_lock(&collector->lock);
	complete = collector->next < collector->end;
	for (size_t i = 0; i < collector->threads; i++)
		complete &= collector->positions[i] > collector->next;
	if (complete) {
		*index = collector->next++;
		stats_clear(stats);
		if (collector->open && collector->open->index == *index) {
			stats_merge(stats, &collector->open->stats);
			drop_oldest(collector);
		}
	}
	pthread_mutex_unlock(&collector->lock);
	return complete;
}

void collector_copy_totals(struct collector *collector, struct totals *totals)
{
	stats_clear(&totals->stats);
	totals_free(totals);
	pthread_mutex_lock(&collector->lock);
	stats_merge(&totals->stats, &collector->totals.stats);
	for (size_t i = 0; i < EXAMPLE_KINDS; i++)
		strv_concat(&totals->examples[i], &collector->totals.examples[i]);
	pthread_mutex_unlock(&collector->lock);
}
