// SPDX-License-Identifier: MIT
#include "analysis/comparison.h"

#include <math.h>

#include "analysis/likeness.h"
#include "common/text.h"

const char *outcome_name(enum outcome outcome)
{
	static const char *const names[] = { "unclear", "better", "worse", "changed" };

	return names[outcome];
}

static double *unpack(const json_t *values)
{
	double *numbers = xcalloc(json_array_size(values) + 1, sizeof(*numbers));

	for (size_t i = 0; i < json_array_size(values); i++)
		numbers[i] = json_number_value(json_array_get(values, i));
	return numbers;
}

double percent_of(double difference, double base)
{
	double percent = difference == 0 ? 0 : 100 * difference / fabs(base);

	return isfinite(percent) ? percent : NAN;
}

static void test_side(struct side *side, const struct side *base)
{
	auto_free double *a = unpack(base->values), *b = unpack(side->values);
	struct welch welch;

	side->mean_change = percent_of(side->about.mean - base->about.mean, base->about.mean);
	side->median_change =
		percent_of(side->about.median - base->about.median, base->about.median);
	if (base->about.count < 2 || side->about.count < 2)
		return;
	side->p_mann_whitney = mann_whitney_p(a, base->about.count, b, side->about.count);
	if (!welch_test(base->about, side->about, &welch))
		return;
	side->p_welch = welch.p;
	side->low = side->mean_change - percent_of(welch_margin(&welch, ALPHA), base->about.mean);
	side->high = 2 * side->mean_change - side->low;
}

static void add_row(struct comparison *comparison, const char *sweep, const char *metric,
		    const json_t *sides)
{
	const json_t *about = json_object_get(comparison->samples->metrics, metric);
	const char *better = json_get_text(about, "better");
	struct row *row = &comparison->rows[comparison->row_count++];

	*row = (struct row){ sweep,
			     metric,
			     json_get_text(about, "unit"),
			     *better ? better : "neither",
			     json_get_bool(about, "emulated"),
			     .sides = xcalloc(comparison->labels.count, sizeof(*row->sides)) };
	row->judged = json_object_get(comparison->samples->judged, metric) && !row->emulated;
	for (size_t i = 0; i < comparison->labels.count; i++) {
		struct side *side = &row->sides[i];
		const json_t *values = json_object_get(sides, comparison->labels.items[i]);
		auto_free double *numbers = unpack(values);

		*side = (struct side){ comparison->labels.items[i],
				       values,
				       {},
				       NAN,
				       NAN,
				       NAN,
				       NAN,
				       NAN,
				       NAN,
				       NAN,
				       NAN };
		if (values)
			side->about = describe(numbers, json_array_size(values));
		if (row_compares(row, i))
			test_side(side, row->sides);
	}
}

static void add_rows(struct comparison *comparison)
{
	const struct samples *samples = comparison->samples;
	const char *sweep, *metric;
	json_t *metrics, *sides;
	size_t count = 0;

	json_object_foreach(samples->points, sweep, metrics)
		count += json_object_size(metrics);
	comparison->rows = xcalloc(count + 1, sizeof(*comparison->rows));
	json_object_foreach(samples->points, sweep, metrics)
		for (int named = 1; named >= 0; named--)
			json_object_foreach(metrics, metric, sides)
				if (named == (json_object_get(samples->judged, metric) != NULL))
					add_row(comparison, sweep, metric, sides);
}

/* Where neither side varies, Welch's test has nothing to go by. */
static double p_to_judge(const struct row *row, const struct side *side)
{
	if (!row->judged)
		return NAN;
	return isnan(side->p_welch) ? side->p_mann_whitney : side->p_welch;
}

/* @alpha is the level that the strictest of the tests must meet. */
static void conclude(const struct comparison *comparison, const struct row *row, struct side *side,
		     double alpha)
{
	struct description base = row->sides[0].about;
	bool rose = side->about.mean > base.mean;
	struct welch welch;

	if (side->p_adjusted < ALPHA)
		side->outcome = streq(row->better, "neither")	     ? CHANGED :
				rose == streq(row->better, "higher") ? BETTER :
								       WORSE;
	if (!welch_test(base, side->about, &welch))
		return;
	side->blind = percent_of(welch_margin(&welch, alpha), base.mean);
	if (side->outcome != UNCLEAR)
		return;
	side->runs_needed = welch_runs_needed(
		base, side->about,
		fmax(fabs(welch.difference), comparison->interest / 100 * fabs(base.mean)), alpha,
		MOST_RUNS);
	if (side->runs_needed <= MIN(base.count, side->about.count))
		side->runs_needed = 0;
}

static void judge(struct comparison *comparison)
{
	auto_free double *p =
		xcalloc(comparison->row_count * comparison->labels.count + 1, sizeof(*p));
	size_t count = 0, next = 0;

	for_each_row(row, comparison)
		for (size_t i = 1; i < comparison->labels.count; i++)
			if (!isnan(p_to_judge(row, &row->sides[i])))
				p[count++] = p_to_judge(row, &row->sides[i]);
	holm_adjust(p, count);
	for_each_row(row, comparison) {
		for (size_t i = 1; i < comparison->labels.count; i++) {
			if (isnan(p_to_judge(row, &row->sides[i])))
				continue;
			row->sides[i].p_adjusted = p[next++];
			conclude(comparison, row, &row->sides[i], ALPHA / (double)count);
		}
	}
}

static void warn_of_gaps(struct comparison *comparison)
{
	struct samples *samples = comparison->samples;
	const char *metric;
	json_t *unused;

	json_object_foreach(samples->judged, metric, unused)
		if (!json_object_get(samples->metrics, metric))
			samples_warn(samples, "%s is to be judged, but no run measured it", metric);
	for_each_row(row, comparison) {
		for (size_t i = 0; comparison->labels.count > 1 && i < comparison->labels.count;
		     i++) {
			const struct side *side = &row->sides[i];

			if (row->judged && !side->about.count)
				samples_warn(samples, "%s has no %s%s%s", side->label, row->metric,
					     *row->sweep ? " at " : "", row->sweep);
			if (json_object_get(samples->judged, row->metric) && side->about.count == 1)
				samples_warn(
					samples,
					"too few runs of %s: one cannot be told from noise. A test needs 2 a side, and 5 find a change of 10%% in noise of 2%%",
					side->label);
		}
	}
}

static int order_labels(struct comparison *comparison, const char *base, struct error *err)
{
	json_t *labels = comparison->samples->labels, *results;
	auto_text struct text all = {};
	const char *label;

	if (base && json_object_get(labels, base))
		strv_add(&comparison->labels, base);
	json_object_foreach(labels, label, results) {
		if (!base || !streq(label, base))
			strv_add(&comparison->labels, label);
		text_addf(&all, "%s%s", all.length ? ", " : "", label);
	}
	if (base && !json_object_get(labels, base))
		return error_usage(err,
				   "--base: no run that counts has the label \"%s\"; there are: %s",
				   base, all.data ?: "none");
	return 0;
}

int comparison_make(struct comparison *comparison, struct samples *samples, const char *base,
		    double interest, struct error *err)
{
	*comparison = (struct comparison){ .samples = samples, .interest = interest };
	if (order_labels(comparison, base, err))
		return -1;
	if (!comparison->labels.count)
		return 0;
	add_rows(comparison);
	judge(comparison);
	warn_of_gaps(comparison);
	likeness_check(samples, comparison->labels.items[0]);
	return 0;
}

void comparison_free(struct comparison *comparison)
{
	for_each_row(row, comparison)
		free(row->sides);
	free(comparison->rows);
	strv_free(&comparison->labels);
}
