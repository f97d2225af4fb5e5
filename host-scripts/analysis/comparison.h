/* SPDX-License-Identifier: MIT */
/* Every label against a base, metric by metric. docs/comparing.md gives the rules. */
#ifndef ANALYSIS_COMPARISON_H
#define ANALYSIS_COMPARISON_H

#include "analysis/samples.h"
#include "analysis/statistics.h"

#define ALPHA 0.05
#define MOST_RUNS 1000 /* runs_needed stops here */

enum outcome {
	UNCLEAR,
	BETTER,
	WORSE,
	CHANGED
};

/* One label's values of a metric. What cannot be had is NAN, as is all but @about for the base. */
struct side {
	const char *label;
	const json_t *values;
	struct description about; /* its count is 0 if the label lacks the metric */
	double mean_change, median_change, low,
		high; /* in percent; the last two bound the mean's */
	double p_welch, p_mann_whitney, p_adjusted;
	double blind;	    /* the least change, in percent, that would have been significant */
	size_t runs_needed; /* 0 if there are enough, or if it cannot be told */
	enum outcome outcome;
};

struct row {
	const char *sweep, *metric, *unit, *better;
	bool emulated, judged;
	struct side *sides; /* one for each label; the first is the base */
};

/* It points into its samples. */
struct comparison {
	struct samples *samples;
	struct strv labels; /* the base first */
	struct row *rows;   /* by sweep, and within one the judged metrics first */
	size_t row_count;
	double interest; /* the change, in percent, for which runs_needed is given */
};

#define for_each_row(it, comparison)                 \
	for (struct row * (it) = (comparison)->rows; \
	     (it) && (it) < (comparison)->rows + (comparison)->row_count; (it)++)

/* @base may be NULL, for the first label. Free @comparison after a failure too. */
int comparison_make(struct comparison *comparison, struct samples *samples, const char *base,
		    double interest, struct error *err);
void comparison_free(struct comparison *comparison);
/* NAN if @base is 0 and @difference is not. */
double percent_of(double difference, double base);
const char *outcome_name(enum outcome outcome);

static inline bool row_compares(const struct row *row, size_t side)
{
	return side && row->sides[0].about.count && row->sides[side].about.count;
}

#endif
