// SPDX-License-Identifier: MIT
/* Accumulates a run's measurements, and pools those of several runs. */
#include "loadgen/memcached/outcome.h"

#include "common/clock.h"

/* The last two only under pattern H. */
static const enum row kept_rows[] = { ROW_SETS, ROW_GETS, ROW_TOTALS, ROW_HOT_GETS, ROW_COLD_GETS };

static size_t row_count(const struct outcome *outcome)
{
	return ARRAY_SIZE(kept_rows) - (outcome->options->pattern.get == 'H' ? 0 : 2);
}

static size_t digest_size(const struct outcome *outcome)
{
	return sizeof(struct digest) +
	       ROUND_UP(outcome->options->percentiles.count * sizeof(float), sizeof(uint64_t));
}

static struct digest *digest_at(const struct outcome *outcome, size_t second, size_t row)
{
	return (struct digest *)(outcome->series +
				 (second * row_count(outcome) + row) * digest_size(outcome));
}

struct outcome *outcome_new(const struct load_options *options)
{
	struct outcome *outcome = xcalloc(1, sizeof(*outcome));

	outcome->options = options;
	return outcome;
}

void outcome_free(struct outcome *outcome)
{
	totals_free(&outcome->totals);
	free(outcome->series);
	free(outcome);
}

void outcome_add_second(struct outcome *outcome, const struct stats *stats)
{
	const struct percentiles *percentiles = &outcome->options->percentiles;
	size_t second;

	if (!outcome->options->json_out_file)
		return;
	second = outcome->seconds++;
	outcome->series = xrealloc(outcome->series,
				   outcome->seconds * row_count(outcome) * digest_size(outcome));
	for (size_t row = 0; row < row_count(outcome); row++) {
		auto_free struct tally *tally = stats_row(stats, kept_rows[row]);
		struct digest *digest = digest_at(outcome, second, row);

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

const struct digest *outcome_digest(const struct outcome *outcome, size_t second, enum row row)
{
	static const struct digest empty;

	for (size_t i = 0; i < row_count(outcome); i++)
		if (kept_rows[i] == row)
			return digest_at(outcome, second, i);
	return &empty;
}

void outcome_pool(struct outcome *sum, const struct outcome *run)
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

double outcome_per_second(const struct outcome *outcome, uint64_t count)
{
	return outcome->duration ? (double)count / ns_to_sec(outcome->duration) : 0;
}
