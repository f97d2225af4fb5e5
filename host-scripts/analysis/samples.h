/* SPDX-License-Identifier: MIT */
/* The values that are to be compared, from whatever source. Objects keep the order of arrival. */
#ifndef ANALYSIS_SAMPLES_H
#define ANALYSIS_SAMPLES_H

#include "common/json.h"

struct samples {
	json_t *labels;	  /* LABEL: its results that count, each with the "path" of its folder */
	json_t *points;	  /* SWEEP: METRIC: LABEL: [VALUE...]; without a sweep, "" is the only point
			   */
	json_t *metrics;  /* METRIC: { unit, better, emulated } */
	json_t *judged;	  /* METRIC: true */
	json_t *left_out; /* [{ path, label, verdict, reason }] */
	json_t *runs;	  /* those results again, by their start and label */
	size_t rows;	  /* the metrics of all points */
	struct strv warnings;
};

struct sampled {
	const char *label, *sweep, *metric;
	const char *unit, *better; /* "" if the source does not say */
	double value;
	bool emulated, judged;
};

void samples_init(struct samples *samples);
void samples_free(struct samples *samples);
/* Returns the list of its results. */
json_t *samples_add_label(struct samples *samples, const char *label);
/* Fails if its unit or direction contradicts an earlier value's, or if there is too much. */
int samples_add(struct samples *samples, const struct sampled *sampled, struct error *err);
void samples_leave_out(struct samples *samples, const char *path, const char *label,
		       const char *verdict, const char *reason);
/* Says each thing once, and no more than a few hundred things. */
void samples_warn(struct samples *samples, const char *format, ...) PRINTF(2, 3);
/* The first of the label's results at that point, or NULL. Either may be NULL, for any. */
json_t *samples_first_result(const struct samples *samples, const char *label, const char *sweep);

#endif
