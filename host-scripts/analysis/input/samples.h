/* SPDX-License-Identifier: MIT */
/* The values to compare, from every kind of input, in the order in which they were read. */
#ifndef ANALYSIS_INPUT_SAMPLES_H
#define ANALYSIS_INPUT_SAMPLES_H

#include "common/text.h"
#include "result/result.h"

/* A result that has been read. */
struct stored_run {
	char *path; /* of its folder */
	char *label;
	const struct label *owner; /* NULL if the run is left out */
	const char *sweep;	   /* "" if it is part of none */
	struct result result;
	json_t *facts; /* the whole file, to show and to test for equality */
};

struct label {
	char *name;
	LIST_OF(struct stored_run) runs; /* shallow copies of those that count */
	size_t place;			 /* in the comparison, where the base has 0 */
};

struct sampled_metric {
	char *name;
	char *unit, *better; /* "" if no input says; NULL if the metric has no value at all */
	bool emulated;
	bool varies; /* some value is not known to repeat from boot to boot */
	bool chosen; /* to be judged, unless it is emulated */
};

struct labelled_value {
	const struct label *label;
	double value;
};

/* The values of one metric at one point. */
struct metric_values {
	char *name;
	const struct sampled_metric *metric;
	LIST_OF(struct labelled_value) samples;
};

/* One value of --sweep. Without a sweep, "" is the only point. */
struct sweep_point {
	char *sweep;
	LIST_OF(struct metric_values) metrics;
};

struct left_out {
	char *path, *label, *verdict, *reason;
};

extern const struct schema left_out_schema;

struct samples {
	LIST_OF(struct stored_run) runs;
	LIST_OF(struct label) labels;
	LIST_OF(struct sampled_metric) metrics;
	LIST_OF(struct sweep_point) points;
	LIST_OF(struct left_out) left_out;
	struct strv warnings;
	struct strv bases;   /* the labels that the first input may mean as the base */
	size_t metric_count; /* at all points */
	json_t *places;	     /* a hash index of the named items in all of these lists */
	json_t *originals;   /* a hash index from what identifies a run to its path */
};

/* One value, as an input gives it. */
struct sampled {
	const char *label, *sweep, *metric;
	const char *unit, *better; /* "" if the input does not say */
	double value;
	bool emulated, judged, repeats;
};

struct samples *samples_new(void);
void samples_free(struct samples *samples);
/* Like list_get(), in constant time, for one of the lists in @samples. */
#define samples_get(samples, list, name) \
	((LIST_ITEM(list))samples_lookup_or_grow(samples, list, sizeof(**(list)->items), name))
void *samples_lookup_or_grow(struct samples *samples, void *list, size_t size, const char *name);
/* Fails if its unit or direction contradicts an earlier value's, or if there is too much. */
int samples_add(struct samples *samples, const struct sampled *sampled, struct error *err);
void samples_leave_out(struct samples *samples, const char *path, const char *label,
		       const char *verdict, const char *reason);
/* Drops a warning that was given before, and all after the first few hundred. */
void samples_warn(struct samples *samples, const char *format, ...) PRINTF(2, 3);

/* The first run at @sweep, or at any point if that is NULL. If there is none, an empty run. */
const struct stored_run *label_first_run(const struct label *label, const char *sweep);
const struct stored_run *samples_first_run(const struct samples *samples, const char *sweep);

/* A new string, in which '?' replaces each byte above 127 unless @text is UTF-8. */
char *copy_as_utf8(const char *text);

#endif
