// SPDX-License-Identifier: MIT
/* Writes the CSV files of --client-stats. */
#include "loadgen/memcached/output/client-log.h"

#include <inttypes.h>

#include "loadgen/memcached/output/distribution.h"
#include "loadgen/memcached/output/load-output.h"

struct client_log *client_log_open(const char *prefix, uint64_t run, size_t thread, size_t client,
				   struct error *err)
{
	struct client_log *log = xcalloc(1, sizeof(*log));

	log->path = xasprintf("%s-%" PRIu64 "-%zu-%zu.csv", prefix, run, thread, client);
	log->file = output_open(log->path, err);
	if (!log->file) {
		client_log_free(log);
		return NULL;
	}
	fputs("Per-Second Benchmark Data\nSecond,"
	      "SET Requests,SET Average Latency,SET Total Bytes,SET Total Bytes TX,SET Total Bytes RX,"
	      "GET Requests,GET Average Latency,GET Total Bytes,GET Total Bytes TX,GET Total Bytes RX,"
	      "GET Misses,GET Hits,WAIT Requests,WAIT Average Latency\n",
	      log->file);
	return log;
}

/* Here the latency is in seconds. */
static void print_tally(FILE *file, const struct tally *tally)
{
	fprintf(file, ",%" PRIu64 ",%.6f,%" PRIu64 ",%" PRIu64 ",%" PRIu64, tally->latency.count,
		tally_average_ms(tally) / 1000, tally->bytes_out + tally->bytes_in,
		tally->bytes_out, tally->bytes_in);
}

void client_log_end_second(struct client_log *log, uint64_t index)
{
	auto_free struct tally *gets = stats_row(&log->second, ROW_GETS);

	fprintf(log->file, "%" PRIu64, index);
	print_tally(log->file, &log->second.kinds[OP_SET]);
	print_tally(log->file, gets);
	fprintf(log->file, ",%" PRIu64 ",%" PRIu64 ",0,0.000000\n", gets->misses, gets->hits);
	stats_merge(&log->total, &log->second);
	stats_clear(&log->second);
}

static void print_distribution(const struct client_log *log, const char *command, enum row row)
{
	auto_free struct tally *tally = stats_row(&log->total, row);

	fprintf(log->file, "\nFull-Test %s Latency\nLatency (<= msec),Percent\n", command);
	for (struct point point = { .tally = tally }; point_next(&point);)
		fprintf(log->file, "%8.3f,%.3f\n", point.ms, point.percent);
}

int client_log_finish(struct client_log *log, struct error *err)
{
	int result;

	print_distribution(log, "GET", ROW_GETS);
	print_distribution(log, "SET", ROW_SETS);
	print_distribution(log, "WAIT", ROW_WAITS);
	result = output_close(log->file, log->path, err);
	log->file = NULL;
	return result;
}

void client_log_free(struct client_log *log)
{
	if (!log)
		return;
	if (log->file)
		fclose(log->file);
	free(log->path);
	free(log);
}
