// SPDX-License-Identifier: MIT
/* Prints the errors and warnings that the replies of a run give rise to. */
#include "loadgen/memcached/output/problems.h"

#include <inttypes.h>

#include "loadgen/memcached/output/live.h"

static const struct {
	const char *cause, *fix;
} refusals[REFUSALS] = {
	[REFUSED_SIZE] = { "the value is too large", "lower --data-size, or raise memcached's -I" },
	[REFUSED_MEMORY] = { "it is out of memory", "raise memcached's -m, or drop its -M" },
	[REFUSED_LOGIN] = { "it wants a login", "give --authenticate USER:PASSWORD" },
	[REFUSED_OTHER] = { "it reported an error", "run memcached with -vv to see which" },
};

static void print_warnings(const struct invocation *invocation, const struct totals *totals)
{
	auto_free struct tally *gets = stats_row(&totals->stats, ROW_GETS);
	const struct counts *counts = &totals->stats.counts;
	auto_strv struct strv warnings = {};

	if (gets->misses && !gets->hits)
		strv_addf(&warnings, "every get missed%s: fill the cache first, with the same keys",
			  invocation->options->verify ? ", so nothing was verified" : "");
	/* The launcher judges these itself. */
	if (totals->examples[EXAMPLE_MISSING].count && invocation->report_fd < 0)
		strv_addf(&warnings, "%" PRIu64 " gets of stored keys missed, such as %s",
			  counts->stored_misses, totals->examples[EXAMPLE_MISSING].items[0]);
	if (counts->unsent)
		strv_addf(&warnings,
			  "the server fell behind --rate-limiting: %" PRIu64
			  " requests were never sent, and are not in the latencies",
			  counts->unsent);
	for (size_t i = 0; i < warnings.count; i++)
		live_warning(invocation, warnings.items[i]);
}

bool problems_print(const struct invocation *invocation, const struct totals *totals)
{
	const struct strv *examples = &totals->examples[EXAMPLE_CORRUPT];
	const struct counts *counts = &totals->stats.counts;

	print_warnings(invocation, totals);
	for (size_t i = 0; i < REFUSALS; i++)
		if (counts->refused[i])
			fprintf(stderr,
				"kvmpress-load: the server refused %" PRIu64
				" requests: %s\n  %s\n",
				counts->refused[i], refusals[i].cause, refusals[i].fix);
	if (counts->corrupt)
		fprintf(stderr, "kvmpress-load: %" PRIu64 " of the values read were corrupt\n",
			counts->corrupt);
	for (size_t i = 0; i < examples->count; i++)
		fprintf(stderr, "  %s\n", examples->items[i]);
	return counts->corrupt || stats_refused(&totals->stats);
}
