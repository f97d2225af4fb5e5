// SPDX-License-Identifier: MIT
/* Merges and sums the counters and latencies of requests. */
#include "loadgen/memcached/stats.h"

static void tally_merge(struct tally *into, const struct tally *from)
{
	into->hits += from->hits;
	into->misses += from->misses;
	into->bytes_in += from->bytes_in;
	into->bytes_out += from->bytes_out;
	histogram_merge(&into->latency, &from->latency);
}

void stats_merge(struct stats *into, const struct stats *from)
{
	for (size_t i = 0; i < REFUSALS; i++)
		into->counts.refused[i] += from->counts.refused[i];
	into->counts.corrupt += from->counts.corrupt;
	into->counts.stored_gets += from->counts.stored_gets;
	into->counts.stored_misses += from->counts.stored_misses;
	into->counts.unsent += from->counts.unsent;
	for (size_t i = 0; i < OP_KINDS; i++)
		tally_merge(&into->kinds[i], &from->kinds[i]);
}

void stats_clear(struct stats *stats)
{
	stats->counts = (struct counts){};
	for (struct tally *tally = stats->kinds; tally < stats->kinds + OP_KINDS; tally++) {
		tally->hits = tally->misses = tally->bytes_in = tally->bytes_out = 0;
		histogram_clear(&tally->latency);
	}
}

struct tally *stats_row(const struct stats *stats, enum row row)
{
	struct tally *tally = xcalloc(1, sizeof(*tally));

	for (size_t i = 0; i < OP_KINDS; i++)
		if (row & 1 << i)
			tally_merge(tally, &stats->kinds[i]);
	return tally;
}

uint64_t stats_ops(const struct stats *stats)
{
	uint64_t ops = 0;

	for (size_t i = 0; i < OP_KINDS; i++)
		ops += stats->kinds[i].latency.count;
	return ops;
}

uint64_t stats_refused(const struct stats *stats)
{
	uint64_t refused = 0;

	for (size_t i = 0; i < REFUSALS; i++)
		refused += stats->counts.refused[i];
	return refused;
}
