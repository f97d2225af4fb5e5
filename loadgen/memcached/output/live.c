// SPDX-License-Identifier: MIT
/* Reports progress during a run, to the launcher or on stderr. */
#include "loadgen/memcached/output/live.h"

#include <inttypes.h>

#include "common/histogram-json.h"
#include "common/message.h"
#include "loadgen/memcached/control.h"
#include "loadgen/memcached/engines/engine.h"

/* Where stderr is no terminal, a line for every second would flood the log. */
#define SECONDS_PER_PLAIN_LINE 10

static json_t *new_report(const char *type, const struct stats *stats)
{
	auto_free struct tally *all = stats_row(stats, ROW_TOTALS);
	json_t *message = message_new(type);

	json_set_count(message, "ops", all->latency.count);
	json_set_count(message, "hits", all->hits);
	json_set_count(message, "misses", all->misses);
	json_set_count(message, "errors", stats_refused(stats));
	if (!all->latency.count)
		return message;
	json_set_real(message, "latency_avg_ms", tally_average_ms(all));
	json_set_real(message, "latency_p50_ms", tally_percentile_ms(all, 50));
	json_set_real(message, "latency_p99_ms", tally_percentile_ms(all, 99));
	json_set_real(message, "latency_p999_ms", tally_percentile_ms(all, 99.9));
	json_set_real(message, "latency_max_ms", tally_percentile_ms(all, 100));
	return message;
}

static json_t *describe_row(const struct stats *stats, enum row row)
{
	auto_free struct tally *tally = stats_row(stats, row);

	return json_pack("{s:I, s:I, s:o}", "hits", (json_int_t)tally->hits, "misses",
			 (json_int_t)tally->misses, "histogram",
			 histogram_to_json(&tally->latency));
}

static void report_totals(const struct invocation *invocation,
			  const struct measurement *measurement, bool last)
{
	const struct totals *totals = &measurement->totals;
	json_t *message = new_report("totals", &totals->stats);

	json_object_set_new(message, "complete", json_boolean(!measurement->partial));
	json_object_set_new(message, "last", json_boolean(last));
	if (stats_ops(&totals->stats))
		json_set_real(message, "ops_per_sec",
			      measurement_per_second(measurement, stats_ops(&totals->stats)));
	json_set_real(message, "seconds", ns_to_sec(measurement->duration));
	if (invocation->options->verify)
		json_set_count(message, "corrupt", totals->stats.counts.corrupt);
	json_set_count(message, "stored_gets", totals->stats.counts.stored_gets);
	json_set_count(message, "stored_misses", totals->stats.counts.stored_misses);
	json_object_set_new(message, "corrupt_examples",
			    json_from_strv(&totals->examples[EXAMPLE_CORRUPT]));
	json_object_set_new(message, "missing_examples",
			    json_from_strv(&totals->examples[EXAMPLE_MISSING]));
	if (last) {
		auto_free struct tally *all = stats_row(&totals->stats, ROW_TOTALS);

		json_object_set_new(message, "histogram", histogram_to_json(&all->latency));
	}
	if (last && invocation->options->pattern.get == 'H')
		json_object_set_new(message, "rows",
				    json_pack("{s:o, s:o}", "hot",
					      describe_row(&totals->stats, ROW_HOT_GETS), "cold",
					      describe_row(&totals->stats, ROW_COLD_GETS)));
	message_send(invocation->report_fd, message);
}

void live_start(const struct invocation *invocation)
{
	if (invocation->report_fd >= 0)
		message_send(invocation->report_fd,
			     json_pack("{s:s, s:s, s:I}", "type", "start", "engine",
				       invocation->engine->name, "seed",
				       (json_int_t)invocation->seed));
}

void live_second(const struct invocation *invocation, uint64_t index, const struct stats *stats)
{
	json_t *message;

	if (invocation->report_fd < 0)
		return;
	message = new_report("second", stats);
	json_set_count(message, "second", index);
	message_send(invocation->report_fd, message);
}

static void print_progress(uint64_t run, const struct measurement *measurement, bool last)
{
	uint64_t ops = stats_ops(&measurement->totals.stats);
	bool terminal = isatty(STDERR_FILENO);

	if (!terminal && !last && measurement->duration / NS_PER_SEC % SECONDS_PER_PLAIN_LINE)
		return;
	fprintf(stderr, "%srun %" PRIu64 ": %" PRIu64 " ops in %.*f s, %.0f ops/s%s",
		terminal ? "\r\033[K" : "", run, ops, last ? 3 : 0,
		ns_to_sec(measurement->duration), measurement_per_second(measurement, ops),
		terminal && !last ? "" : "\n");
}

void live_progress(const struct invocation *invocation, uint64_t run,
		   const struct measurement *measurement)
{
	if (invocation->report_fd >= 0)
		report_totals(invocation, measurement, false);
	else
		print_progress(run, measurement, false);
}

void live_end(const struct invocation *invocation, uint64_t run,
	      const struct measurement *measurement)
{
	if (invocation->report_fd >= 0)
		report_totals(invocation, measurement, true);
	else
		print_progress(run, measurement, true);
}

void live_warning(const struct invocation *invocation, const char *text)
{
	if (invocation->report_fd >= 0)
		message_send(invocation->report_fd,
			     json_pack("{s:s, s:o}", "type", "warning", "text", json_text(text)));
	else
		fprintf(stderr, "kvmpress-load: warning: %s\n", text);
}

int live_server_stats(const struct invocation *invocation, struct error *err)
{
	json_t *stats;

	if (invocation->report_fd < 0)
		return 0;
	stats = control_stats(invocation->options, err);
	if (!stats)
		return -1;
	message_send(invocation->report_fd,
		     json_pack("{s:s, s:o}", "type", "server", "stats", stats));
	return 0;
}
