/* SPDX-License-Identifier: MIT */
/* The statistics of a comparison, in which every p is two-sided. */
#ifndef ANALYSIS_STATISTICS_H
#define ANALYSIS_STATISTICS_H

#include <math.h>

#include "common/util.h"

struct description {
	size_t count;
	double min, max, mean, median;
	double deviation; /* divides by count - 1; NAN for a single value */
	bool known;	  /* the deviation is taken as given, and not as an estimate */
};

/* @count is at least 1. */
struct description describe(const double *values, size_t count);

/* As shares of the value: the deviation of a count of instructions, and how far boots differ. */
#define COUNTED_DEVIATION 0.004
#define COUNTED_RANGE 0.01

/*
 * For testing counts that repeat. Two runs that happen to agree do not show that there is no
 * noise, so the deviation is at least the usual one. It is known unless the runs are unusually far
 * apart.
 */
struct description describe_as_counted(struct description about);

struct welch {
	double difference; /* b's mean less a's */
	double error, freedom, p;
};

/*
 * Returns false if a side has only one value, or if neither varies. If both deviations are known,
 * the freedom is infinite, which makes it a test by the normal distribution.
 */
bool welch_test(struct description a, struct description b, struct welch *welch);
/* Half the width of the difference's confidence interval at the level 1 - @alpha. */
double welch_margin(const struct welch *welch, double alpha);
/*
 * The runs a side with which the test at @alpha finds @difference four times in five, up to @most.
 */
size_t welch_runs_needed(struct description a, struct description b, double difference,
			 double alpha, size_t most);

/*
 * Exact, with ties too, for up to 50 values a side, or 200 in all if one side has at most 25.
 * Beyond that, by the normal curve.
 */
double mann_whitney_p(const double *a, size_t a_count, const double *b, size_t b_count);
/* Replaces each with its adjusted one. */
void holm_adjust(double *p, size_t count);

#endif
