/* SPDX-License-Identifier: MIT */
/* The counters and latencies of requests, by kind of operation. */
#ifndef LOAD_STATS_H
#define LOAD_STATS_H

#include "common/histogram.h"
#include "loadgen/memcached/protocols/protocol.h"

/* Ops that were carried out. latency.count is their number; hits and misses count keys. */
struct tally {
	uint64_t hits, misses, bytes_in, bytes_out;
	struct histogram latency;
};

/* All zeroes is an empty one. */
struct stats {
	struct counts {
		uint64_t refused[REFUSALS];
		uint64_t corrupt;
		uint64_t stored_gets, stored_misses; /* of ids in --stored-keys */
		uint64_t unsent; /* due by --rate-limiting when the time ran out */
	} counts;
	struct tally kinds[OP_KINDS];
};

/* A row of the output is a set of kinds. */
enum row {
	ROW_WAITS = 0, /* Redis only, so always empty; scripts expect it */
	ROW_SETS = 1 << OP_SET,
	ROW_COLD_GETS = 1 << OP_GET,
	ROW_HOT_GETS = 1 << OP_HOT_GET,
	ROW_GETS = ROW_COLD_GETS | ROW_HOT_GETS,
	ROW_TOTALS = ROW_SETS | ROW_GETS,
};

void stats_merge(struct stats *into, const struct stats *from);
void stats_clear(struct stats *stats);
/* Returns a new tally. */
struct tally *stats_row(const struct stats *stats, enum row row);
uint64_t stats_ops(const struct stats *stats);
uint64_t stats_refused(const struct stats *stats);

static inline double ns_to_ms(double ns)
{
	return ns / 1e6;
}

static inline double tally_average_ms(const struct tally *tally)
{
	return tally->latency.count ? ns_to_ms(tally->latency.sum / (double)tally->latency.count) :
				      0;
}

static inline double tally_percentile_ms(const struct tally *tally, double percent)
{
	return ns_to_ms((double)histogram_percentile(&tally->latency, percent));
}

#endif
