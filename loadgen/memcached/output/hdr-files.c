// SPDX-License-Identifier: MIT
/* Distributions in the text layout that HdrHistogram's plotters read. Values are milliseconds. */
#include <inttypes.h>
#include <math.h>

#include "loadgen/memcached/output/distribution.h"
#include "loadgen/memcached/output/load-output.h"

static void print_distribution(FILE *out, const struct tally *tally)
{
	const struct histogram *latency = &tally->latency;

	fprintf(out, "%12s %12s %12s %s\n\n", "Value", "Percentile", "TotalCount",
		"1/(1-Percentile)");
	for (struct point point = { .tally = tally }; point_next(&point);)
		fprintf(out, "%12.5f %12.6f %12" PRIu64 " %12.2f\n", point.ms, point.percent / 100,
			histogram_rank(latency, point.percent),
			point.percent < 100 ? 100 / (100 - point.percent) : INFINITY);
	fprintf(out, "#[Mean    = %12.5f, StdDeviation   = %12.5f]\n", tally_average_ms(tally),
		ns_to_ms(histogram_deviation(latency)));
	fprintf(out, "#[Max     = %12.5f, Total count    = %12" PRIu64 "]\n",
		tally_percentile_ms(tally, 100), latency->count);
	fprintf(out, "#[Buckets = %12d, SubBuckets     = %12d]\n",
		HISTOGRAM_BUCKETS >> HISTOGRAM_STEP_BITS, 1 << HISTOGRAM_STEP_BITS);
}

int hdr_files_write(const char *prefix, uint64_t run, const struct measurement *measurement,
		    struct error *err)
{
	static const struct named_row files[] = {
		{ .name = "FULL_RUN", .row = ROW_TOTALS },
		{ .name = "GET_command_run", .row = ROW_GETS },
		{ .name = "SET_command_run", .row = ROW_SETS },
	};

	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		auto_free char *path =
			xasprintf("%s_%s_%" PRIu64 ".txt", prefix, files[i].name, run);
		auto_free struct tally *tally = stats_row(&measurement->totals.stats, files[i].row);
		FILE *out;

		if (!tally->latency.count)
			continue;
		out = output_open(path, err);
		if (!out)
			return -1;
		print_distribution(out, tally);
		if (output_close(out, path, err))
			return -1;
	}
	return 0;
}
