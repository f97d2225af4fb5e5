/* SPDX-License-Identifier: MIT */
/* What a run measured. */
#ifndef LOAD_MEASUREMENT_H
#define LOAD_MEASUREMENT_H

#include "loadgen/memcached/collector.h"

/* One row of one second. Far smaller than a histogram, since a run may last for days. */
struct digest {
	uint64_t count, bytes_in, bytes_out;
	double sum_ms;
	float min_ms, max_ms;
	float percentiles_ms[]; /* as in --print-percentiles */
};

struct measurement {
	const struct load_options *options;
	struct totals totals;
	uint64_t start_ms; /* since the epoch */
	uint64_t duration; /* in nanoseconds */
	bool partial;
	uint64_t connection_errors; /* the first ends the run */
	char *digests;		    /* digests, kept only for --json-out-file */
	size_t seconds;
};

struct measurement *measurement_new(const struct load_options *options);
void measurement_free(struct measurement *measurement);

void measurement_add_second(struct measurement *measurement, const struct stats *stats);
/* An empty digest for ROW_WAITS. */
const struct digest *measurement_digest(const struct measurement *measurement, size_t second,
					enum row row);
/* Pools @run into @sum, as if it had followed without a break. The series is left out. */
void measurement_pool(struct measurement *sum, const struct measurement *run);

double measurement_per_second(const struct measurement *measurement, uint64_t count);

#endif
