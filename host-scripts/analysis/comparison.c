// SPDX-License-Identifier: MIT
/* Tests each label against the base, and decides which changes are real. */
#include "analysis/comparison.h"

#include "analysis/input/patterns.h"
#include "analysis/input/sources.h"

/* The change, in percent, that is worth finding if there is no gate. */
#define USUAL_INTEREST 5

const char *const judgement_names[] = { "unclear", "better", "worse", "changed" };

double percent_of(double difference, double base)
{
	double percent = difference == 0 ? 0 : 100 * difference / fabs(base);

	return isfinite(percent) ? percent : NAN;
}

static struct description as_tested(const struct row *row, const struct side *side)
{
	return row->repeats ? describe_as_counted(side->about) : side->about;
}

static void test_side(const struct row *row, struct side *side, const struct side *base)
{
	struct description a = as_tested(row, base), b = as_tested(row, side);
	struct welch welch;

	side->compared = true;
	side->never_negative = a.min >= 0 && b.min >= 0;
	side->mean_change = percent_of(b.mean - a.mean, a.mean);
	side->median_change = percent_of(b.median - a.median, a.median);
	if (a.count < 2 || b.count < 2)
		return;
	side->p_mann_whitney = mann_whitney_p(base->values, a.count, side->values, b.count);
	if (!welch_test(a, b, &welch))
		return;
	side->p_welch = welch.p;
	side->low = side->mean_change - percent_of(welch_margin(&welch, ALPHA), a.mean);
	side->high = 2 * side->mean_change - side->low;
}

static const char *why_unmeasured(const struct row *row, const struct label *label)
{
	const struct result *result = &label_first_run(label, row->sweep)->result;
	const struct named_text *reason = list_find(&result->unmeasured, row->metric);

	return reason ? reason->text : NULL;
}

static void add_sides(struct comparison *comparison, struct row *row,
		      const struct metric_values *values)
{
	const struct description none = { 0, NAN, NAN, NAN, NAN, NAN };

	list_for_each(label, &comparison->labels)
		*list_add(&row->sides) = (struct side){ label, NULL, none, false, NAN, NAN,
							NAN,   NAN,  NAN,  NAN,	  NAN, NAN };
	list_for_each(sample, &values->samples) {
		/* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): its label has a side */
		struct side *side = row->sides.items[sample->label->place];

		side->values = xrealloc(side->values, (side->about.count + 1) * sizeof(double));
		side->values[side->about.count++] = sample->value;
	}
	list_for_each(side, &row->sides) {
		const struct side *base = row->sides.items[0];

		if (side->values)
			side->about = describe(side->values, side->about.count);
		else
			side->unmeasured = why_unmeasured(row, side->label);
		if (side != base && side->values && base->values)
			test_side(row, side, base);
		if (side != base && row->judged)
			*list_add(&comparison->contrasts) = (struct contrast){ row, base, side };
	}
}

/* Whether @name is one of the four metrics of the published mail, in a phase that is judged. */
static bool is_published(const struct samples *samples, const char *name)
{
	static const char *const published[] = { ".ops_per_sec", ".latency_avg_ms",
						 ".latency_p50_ms", ".latency_p99_ms" };
	size_t phase = strcspn(name, ".");
	bool found = false;

	for (size_t i = 0; i < ARRAY_SIZE(published); i++)
		if (streq(name + phase, published[i]))
			list_for_each(metric, &samples->metrics)
				found |= metric->chosen && !strncmp(metric->name, name, phase + 1);
	return found;
}

static bool is_probed(const char *name)
{
	const char *rest = strchrnul(name, '.');

	return skip_prefix(rest, ".mmu_lock.") || skip_prefix(rest, ".probe.") ||
	       skip_prefix(rest, ".aging.");
}

static void add_row(struct comparison *comparison, const char *sweep,
		    const struct metric_values *values)
{
	const struct sampled_metric *metric = values->metric;
	struct row *row = list_add(&comparison->rows);

	*row = (struct row){ sweep, metric->name, metric->unit, .emulated = metric->emulated };
	row->better = *metric->better ? metric->better : "neither";
	row->subject = xasprintf("%s%s%s", metric->name, *sweep ? " at " : "", sweep);
	row->counted = !row->emulated && skip_prefix(row->unit, INSTRUCTIONS);
	row->repeats = row->counted || !metric->varies;
	row->probed = is_probed(metric->name);
	row->chosen = metric->chosen;
	row->judged = row->chosen && !row->emulated;
	row->hidden = row->emulated && comparison->options.hide_emulated;
	row->headline =
		!row->hidden && (row->chosen || is_published(comparison->samples, metric->name));
	comparison->hidden += row->hidden;
	comparison->headlines += row->headline;
	comparison->emulated |= row->emulated;
	comparison->counted |= row->counted && (row->headline || row->probed);
	comparison->refaults |= row->judged && row->repeats && !row->counted;
	add_sides(comparison, row, values);
}

/* @alpha is the level that the strictest of the tests must meet. */
static void conclude(const struct contrast *contrast, double interest, double alpha)
{
	struct description base = as_tested(contrast->row, contrast->base);
	struct description test = as_tested(contrast->row, contrast->side);
	const char *better = contrast->row->better;
	struct side *side = contrast->side;
	bool improved = (side->about.mean > base.mean) == streq(better, "higher");
	struct welch welch;
	double wanted;

	if (side->p_adjusted < ALPHA)
		side->judgement = streq(better, "neither") ? CHANGED : improved ? BETTER : WORSE;
	side->same = contrast->row->repeats && side->judgement == UNCLEAR &&
		     (isnan(side->p_welch) || (side->low > -interest && side->high < interest));
	if (!welch_test(base, test, &welch))
		return;
	side->detectable = percent_of(welch_margin(&welch, alpha), base.mean);
	if (side->judgement != UNCLEAR || side->same)
		return;
	wanted = fmax(fabs(welch.difference), interest / 100 * fabs(base.mean));
	side->runs_needed = welch_runs_needed(base, test, wanted, alpha, MOST_RUNS);
	if (side->runs_needed <= MIN(base.count, side->about.count))
		side->runs_needed = 0;
}

/* Where neither side varies, Welch's test has no p, and that of Mann-Whitney takes its place. */
static void judge(struct comparison *comparison)
{
	auto_free double *p = xcalloc(comparison->contrasts.count + 1, sizeof(*p));
	size_t next = 0;

	list_for_each(contrast, &comparison->contrasts) {
		double welch = contrast->side->p_welch, ranks = contrast->side->p_mann_whitney;

		if (!isnan(ranks))
			p[comparison->tests++] = isnan(welch) ? ranks : welch;
	}
	holm_adjust(p, comparison->tests);
	list_for_each(contrast, &comparison->contrasts) {
		if (isnan(contrast->side->p_mann_whitney))
			continue;
		contrast->side->p_adjusted = p[next++];
		conclude(contrast, comparison->interest, ALPHA / (double)comparison->tests);
	}
}

size_t comparison_runs_enough(const struct comparison *comparison)
{
	size_t enough = 0;

	list_for_each(contrast, &comparison->contrasts) {
		struct description a = as_tested(contrast->row, contrast->base);
		struct description b = as_tested(contrast->row, contrast->side);
		size_t needed;

		if (!contrast->side->compared || (contrast->side->same && a.mean == 0))
			continue;
		if (isnan(contrast->side->p_welch))
			return 0;
		needed = welch_runs_needed(a, b, comparison->interest / 100 * a.mean,
					   ALPHA / (double)comparison->tests, MOST_RUNS);
		if (needed > MIN(a.count, b.count) || needed == MOST_RUNS)
			return 0;
		enough = MAX(enough, needed);
	}
	return enough;
}

/* A kernel without some driver lacks many metrics for one reason, and they share a warning. */
static void warn_of_unmeasured(const struct comparison *comparison, const struct label *label)
{
	LIST_OF(struct named_lines) reasons = {};

	list_for_each(row, &comparison->rows) {
		const char *why = row->sides.items[label->place]->unmeasured;

		if (why && (row->judged || row->probed))
			strv_add(&list_get(&reasons, why)->lines, row->subject);
	}
	list_for_each(reason, &reasons) {
		auto_free char *more = xasprintf(" and %zu more", reason->lines.count - 1);

		samples_warn(comparison->samples, "%s has no %s%s: %s", label->name,
			     strv_first(&reason->lines), reason->lines.count > 1 ? more : "",
			     reason->name);
		strv_free(&reason->lines);
		free(reason->name);
	}
	list_free(&reasons);
}

static void warn_of_gaps(struct samples *samples, const struct row *row)
{
	list_for_each(side, &row->sides) {
		if (row->judged && !side->about.count && !side->unmeasured)
			samples_warn(samples, "%s has no %s", side->label->name, row->subject);
		if (row->judged && side->about.count == 1)
			samples_warn(
				samples,
				"too few runs of %s: one cannot be told from noise. A test needs 2 a side, and 5 find a change of 10%% in noise of 2%%",
				side->label->name);
	}
}

static bool has_label(const struct samples *samples, const char *name)
{
	list_for_each(run, &samples->left_out)
		if (streq(run->label, name))
			return true;
	return list_find(&samples->labels, name);
}

static int refuse_base(const struct comparison *comparison, struct error *err)
{
	auto_text struct text all = {};

	list_for_each(label, &comparison->samples->labels)
		text_addf(&all, "%s%s", all.length ? ", " : "", label->name);
	if (comparison->options.base)
		return error_usage(err,
				   "--base: no run that counts has the label \"%s\"; there are: %s",
				   comparison->base, all.data ?: "none");
	error_usage(err, "--fail-if-worse: the first input does not say which label is the base");
	return error_fix(err, "name it with --base; there are: %s", text_str(&all));
}

/* With the wrong base, a gate would take a regression for a gain. */
static int choose_base(struct comparison *comparison, struct error *err)
{
	const struct comparison_options *options = &comparison->options;
	const struct samples *samples = comparison->samples;
	bool gated = options->gate >= 0;

	replace_string(&comparison->base, options->base ?: strv_first(&samples->bases));
	if (!options->base)
		return gated && samples->bases.count != 1 && samples->labels.count > 1 ?
			       refuse_base(comparison, err) :
			       0;
	make_one_line(comparison->base);
	if (options->own_runs || list_find(&samples->labels, comparison->base) ||
	    (gated && has_label(samples, comparison->base)))
		return 0;
	return refuse_base(comparison, err);
}

static void order_labels(struct comparison *comparison)
{
	const struct samples *samples = comparison->samples;
	const struct label *base = list_find(&samples->labels, comparison->base ?: "");
	size_t next = base ? 1 : 0;

	comparison->labels.count = samples->labels.count;
	comparison->labels.items = xcalloc(samples->labels.count + 1, sizeof(void *));
	list_for_each(label, &samples->labels) {
		label->place = label == base ? 0 : next++;
		comparison->labels.items[label->place] = label;
	}
}

static void add_rows(struct comparison *comparison, const struct sweep_point *point, bool chosen)
{
	list_for_each(values, &point->metrics)
		if (values->metric->chosen == chosen)
			add_row(comparison, point->sweep, values);
}

static void add_warnings(const struct comparison *comparison)
{
	struct samples *samples = comparison->samples;

	list_for_each(metric, &samples->metrics)
		if (metric->chosen && !metric->unit)
			samples_warn(samples, "%s is to be judged, but no run measured it",
				     metric->name);
	list_for_each(row, &comparison->rows)
		if (row->sides.count > 1)
			warn_of_gaps(samples, row);
	list_for_each(label, &samples->labels) {
		warn_of_unmeasured(comparison, label);
		likeness_check(samples, label, comparison->labels.items[0]);
	}
}

int comparison_make(struct comparison *comparison, struct error *err)
{
	const struct strv *patterns = comparison->options.patterns;

	comparison->interest =
		comparison->options.gate > 0 ? comparison->options.gate : USUAL_INTEREST;
	if (choose_base(comparison, err))
		return -1;
	order_labels(comparison);
	if (patterns && patterns_choose(comparison->samples, patterns, err))
		return -1;
	list_for_each(point, &comparison->samples->points) {
		add_rows(comparison, point, true);
		if (!patterns)
			add_rows(comparison, point, false);
	}
	judge(comparison);
	add_warnings(comparison);
	return 0;
}

int comparison_load(struct comparison *comparison, const struct strv *inputs,
		    const struct comparison_options *options, struct error *err)
{
	*comparison = (struct comparison){ samples_new(), *options };
	if (options->warnings)
		strv_for_each(warning, options->warnings)
			samples_warn(comparison->samples, "%s", warning);
	if (samples_load(comparison->samples, inputs, err))
		return -1;
	/* A change in an emulated time means nothing. A single label has no changes. */
	comparison->options.hide_emulated = !options->all && comparison->samples->labels.count > 1;
	return comparison_make(comparison, err);
}

void comparison_free(struct comparison *comparison)
{
	list_for_each(row, &comparison->rows) {
		list_for_each(side, &row->sides)
			free(side->values);
		list_free(&row->sides);
		free(row->subject);
	}
	list_free(&comparison->rows);
	list_free(&comparison->contrasts);
	free(comparison->labels.items);
	free(comparison->base);
	samples_free(comparison->samples);
}
