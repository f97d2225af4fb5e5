// SPDX-License-Identifier: MIT
/*
 * Prints the results as memtier_benchmark's table.
 *
 * Scripts read the columns by position and find the rows by their first word. So add no column, and
 * start no other line with a row's name, SET, GET or ---.
 */
#include <math.h>

#include "common/clock.h"
#include "common/text.h"
#include "loadgen/memcached/output/distribution.h"
#include "loadgen/memcached/output/load-output.h"

enum {
	RATE_WIDTH = 12,
	LATENCY_WIDTH = 15,
	DISTRIBUTION_WIDTH = 72
};

static void print_rule(FILE *out, char character, size_t width)
{
	while (width--)
		fputc(character, out);
	fputc('\n', out);
}

/* Scripts match memtier_benchmark's spellings: p99.9 and p99.25, but p99.950 and p99.990. */
static int column_decimals(double percent)
{
	int decimals = percent_decimals(percent, 0);

	return decimals == 2 && fmod(percent, 0.25) != 0 ? 3 : decimals;
}

static void print_header(FILE *out, const struct percentiles *percentiles)
{
	auto_text struct text header = {};

	text_addf(&header, "%-7s %*s %*s %*s %*s ", "Type", RATE_WIDTH, "Ops/sec", RATE_WIDTH,
		  "Hits/sec", RATE_WIDTH, "Misses/sec", LATENCY_WIDTH, "Avg. Latency");
	for (size_t i = 0; i < percentiles->count; i++) {
		double percent = percentiles->items[i];
		auto_free char *name =
			xasprintf("p%.*f Latency", column_decimals(percent), percent);

		text_addf(&header, "%*s ", LATENCY_WIDTH, name);
	}
	text_addf(&header, "%*s ", RATE_WIDTH, "KB/sec");
	print_rule(out, '=', header.length + 1);
	fprintf(out, "%s\n", header.data);
	print_rule(out, '-', header.length + 1);
}

static void print_cell(FILE *out, int width, bool applies, double value)
{
	if (applies)
		fprintf(out, "%*.*f ", width, width == RATE_WIDTH ? 2 : 5, value);
	else
		fprintf(out, "%*s ", width, "---");
}

static void print_row(FILE *out, const struct measurement *measurement, const struct named_row *row)
{
	const struct percentiles *percentiles = &measurement->options->percentiles;
	auto_free struct tally *tally = stats_row(&measurement->totals.stats, row->row);
	uint64_t ops = tally->latency.count;

	fprintf(out, "%-7s ", row->name);
	print_cell(out, RATE_WIDTH, true, measurement_per_second(measurement, ops));
	print_cell(out, RATE_WIDTH, row->row & ROW_GETS,
		   measurement_per_second(measurement, tally->hits));
	print_cell(out, RATE_WIDTH, row->row & ROW_GETS,
		   measurement_per_second(measurement, tally->misses));
	print_cell(out, LATENCY_WIDTH, ops, tally_average_ms(tally));
	for (size_t i = 0; i < percentiles->count; i++)
		print_cell(out, LATENCY_WIDTH, ops,
			   tally_percentile_ms(tally, percentiles->items[i]));
	print_cell(out, RATE_WIDTH, row->row != ROW_WAITS,
		   measurement_per_second(measurement, tally->bytes_in + tally->bytes_out) / 1024);
	fputc('\n', out);
}

static void print_distribution(FILE *out, const struct measurement *measurement)
{
	fputs("\n\nRequest Latency Distribution\nType     <= msec         Percent\n", out);
	print_rule(out, '-', DISTRIBUTION_WIDTH);
	for (const struct named_row *row = table_rows; row->command; row++) {
		auto_free struct tally *tally = stats_row(&measurement->totals.stats, row->row);

		if (row != table_rows)
			fputs("---\n", out);
		for (struct point point = { .tally = tally }; point_next(&point);)
			fprintf(out, "%-6s %8.3f %12.3f\n", row->command, point.ms, point.percent);
	}
}

static void print_section(FILE *out, const struct section *section)
{
	const struct measurement *measurement = section->measurement;

	fputs("\n\n", out);
	if (measurement->partial)
		fprintf(out, "PARTIAL: the run ended early, after %.3f s\n",
			ns_to_sec(measurement->duration));
	fprintf(out, "%s\n", section->title);
	print_header(out, &measurement->options->percentiles);
	for (size_t i = 0; i < ARRAY_SIZE(table_rows); i++)
		print_row(out, measurement, &table_rows[i]);
	if (!measurement->options->hide_histogram)
		print_distribution(out, measurement);
}

void table_print(FILE *out, const struct invocation *invocation, const struct section *sections,
		 size_t count)
{
	auto_json json_t *information = config_run_information(invocation->options);
	const char *name;
	json_t *number;

	json_object_foreach(information, name, number)
		fprintf(out, "%-9" JSON_INTEGER_FORMAT " %s\n", json_integer_value(number), name);
	for (size_t i = 0; i < count; i++)
		print_section(out, &sections[i]);
}
