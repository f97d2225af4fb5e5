/* SPDX-License-Identifier: MIT */
/* Compares every label with a base, metric by metric, by the rules in docs/comparing.md. */
#ifndef ANALYSIS_COMPARISON_H
#define ANALYSIS_COMPARISON_H

#include "analysis/input/samples.h"
#include "analysis/statistics.h"

#define ALPHA 0.05
#define MOST_RUNS 1000 /* runs_needed stops here */

enum judgement {
	UNCLEAR,
	BETTER,
	WORSE,
	CHANGED
};

extern const char *const judgement_names[];

/* One label's values of a metric. A number that cannot be computed is NAN. */
struct side {
	const struct label *label;
	double *values;
	struct description about; /* its count is 0 if the label has no value */
	bool compared;		  /* it is not the base, and both it and the base have values */
	double mean_change, median_change; /* in percent */
	double low, high;		   /* the 95% interval of mean_change */
	double p_welch, p_mann_whitney, p_adjusted;
	double detectable;  /* the least change, in percent, that would have been significant */
	size_t runs_needed; /* 0 if there are enough, or if it cannot be told */
	enum judgement judgement;
	bool same; /* it repeats and is UNCLEAR, and its interval lies within the interest */
	bool never_negative;	/* neither it nor the base has a value below 0 */
	const char *unmeasured; /* why it has no value, if a run says so; or NULL */
};

/* One metric at one point of a sweep. */
struct row {
	const char *sweep, *metric, *unit, *better;
	char *subject; /* "METRIC", or "METRIC at SWEEP" */
	bool emulated;
	bool hidden;		    /* it is emulated, and the reports for people leave it out */
	bool counted;		    /* it is in instructions */
	bool repeats;		    /* it is that, or another count on which boots agree */
	bool probed;		    /* it comes from a probe or a driver that the user turned on */
	bool chosen;		    /* by the scenario, by the kind of input, or by a pattern */
	bool judged;		    /* it is chosen, and not emulated */
	bool headline;		    /* it belongs in a short report */
	LIST_OF(struct side) sides; /* one for each label, the base first */
};

/* One label against the base, in a row that is judged. */
struct contrast {
	const struct row *row;
	const struct side *base;
	struct side *side;
};

struct comparison_options {
	const char *base; /* NULL for that of the first input */
	double gate;	  /* the regression that fails, in percent; negative if there is no gate */
	bool own_runs;	  /* the caller made them: each one's verdict counts, as under a gate */
	const struct strv *warnings; /* more to show; may be NULL */
	const struct strv *patterns; /* only the metrics that match one are used; NULL for all */
	bool all;		     /* the reports take their long form */
	bool hide_emulated;	     /* comparison_load() decides this */
};

struct comparison {
	struct samples *samples;
	struct comparison_options options;
	char *base; /* its label, of which no run may count; NULL if there is none at all */
	LIST_OF(struct label) labels; /* they belong to the samples; here the base is first */
	LIST_OF(struct row) rows;     /* by point, and within one the chosen metrics first */
	LIST_OF(struct contrast) contrasts;
	size_t tests;	  /* the contrasts that have enough runs for a p */
	size_t headlines; /* the rows that are */
	size_t hidden;	  /* the rows that are */
	bool emulated;	  /* some row is */
	bool counted;	  /* some row is, which is a headline or probed */
	bool refaults;	  /* some row that is judged repeats, and is not counted */
	double interest;  /* the change, in percent, for which runs_needed is given */
};

/* Each of @inputs is a folder, a file, or LABEL=PATH. Free @comparison after a failure too. */
int comparison_load(struct comparison *comparison, const struct strv *inputs,
		    const struct comparison_options *options, struct error *err);
/* The same for a comparison that has been given its samples and options, and nothing else. */
int comparison_make(struct comparison *comparison, struct error *err);
/* It may also be all zeroes. */
void comparison_free(struct comparison *comparison);

/*
 * The least number of runs a side that would show a change of comparison->interest in every
 * contrast that was tested. It is 0 if that is more than some contrast has.
 */
size_t comparison_runs_enough(const struct comparison *comparison);

/* Warns if @label differs from @base in more than one thing, or if its own runs differ at all. */
void likeness_check(struct samples *samples, const struct label *label, const struct label *base);
/* NAN if @base is 0 and @difference is not. */
double percent_of(double difference, double base);

#endif
