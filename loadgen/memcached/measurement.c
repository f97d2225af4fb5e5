// SPDX-License-Identifier: MIT
/* Accumulates a run's measurements, and pools those of several runs. */
#include "loadgen/memcached/measurement.h"

#include "common/clock.h"

/* The last two only under pattern H. */
static const enum row kept_rows[] = { ROW_SETS, ROW_GETS, ROW_TOTALS, ROW_HOT_GETS, ROW_COLD_GETS };

static size_t row_count(const struct measurement *measurement)
{
	return ARRAY_SIZE(kept_rows) - (measurement->options->pattern.get == 'H' ? 0 : 2);
}

static size_t digest_size(const struct measurement *measurement)
{
	return sizeof(struct digest) +
	       ROUND_UP(measurement->options->percentiles.count * sizeof(float), sizeof(uint64_t));
}

static struct digest *digest_at(const struct measurement *measurement, size_t second, size_t row)
{
	return (struct digest *)(measurement->digests + (second * row_count(measurement) + row) *
								digest_size(measurement));
}

struct measurement *measurement_new(const struct load_options *options)
{
	struct measurement *measurement = xcalloc(1, sizeof(*measurement));

	measurement->options = options;
	return measurement;
}

void measurement_free(struct measurement *measurement)
{
	totals_free(&measurement->totals);
	free(measurement->digests);
	free(measurement);
}

void measurement_add_second(struct measurement *measurement, const struct stats *stats)
{
	const struct percentiles *percentiles = &measurement->options->percentiles;
	size_t second;

	if (!measurement->options->json_out_file)
		return;
	second = measurement->seconds++;
	measurement->digests =
		xrealloc(measurement->digests,
			 measurement->seconds * row_count(measurement) * digest_size(measurement));
	for (size_t row = 0; row < row_count(measurement); row++) {
		auto_free struct tally *tally = stats_row(stats, kept_rows[row]);
		struct digest *digest = digest_at(measurement, second, row);

		*digest = (struct digest){
			.count = tally->latency.count,
			.bytes_in = tally->bytes_in,
			.bytes_out = tally->bytes_out,
			.sum_ms = ns_to_ms(tally->latency.sum),
			.min_ms = (float)ns_to_ms((double)tally->latency.min),
			.max_ms = (float)ns_to_ms((double)tally->latency.max),
		};
		for (size_t i = 0; i < percentiles->count; i++)
			digest->percentiles_ms[i] =
				(float)tally_percentile_ms(tally, percentiles->items[i]);
	}
}

const struct digest *measurement_digest(const struct measurement *measurement, size_t second,
					enum row row)
{
	static const struct digest empty;

	for (size_t i = 0; i < row_count(measurement); i++)
		if (kept_rows[i] == row)
			return digest_at(measurement, second, i);
	return &empty;
}

void measurement_pool(struct measurement *sum, const struct measurement *run)
{
	stats_merge(&sum->totals.stats, &run->totals.stats);
	for (size_t i = 0; i < EXAMPLE_KINDS; i++)
		if (!sum->totals.examples[i].count)
			strv_concat(&sum->totals.examples[i], &run->totals.examples[i]);
	sum->start_ms = sum->start_ms ?: run->start_ms;
	sum->duration += run->duration;
	sum->partial |= run->partial;
	sum->connection_errors += run->connection_errors;
}

double measurement_per_second(const struct measurement *measurement, uint64_t count)
{
	return measurement->duration ? (double)count / ns_to_sec(measurement->duration) : 0;
}
