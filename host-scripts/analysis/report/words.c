// SPDX-License-Identifier: MIT
#include "analysis/report/words.h"

#include <math.h>
#include <stdio.h>

static PRINTF(2, 3) struct formatted unless_nan(double value, const char *format, ...)
{
	struct formatted out = { "-" };
	va_list args;

	va_start(args, format);
	if (!isnan(value))
		vsnprintf(out.s, sizeof(out.s), format, args);
	va_end(args);
	return out;
}

/* At most 11 characters, and at least five significant digits. */
struct formatted words_number(double value)
{
	double size = fabs(value);

	if (size >= 1e10 || (size < 1e-3 && size > 0))
		return unless_nan(value, "%.4e", value);
	if (value == floor(value) || size >= 1e7)
		return unless_nan(value, "%.0f", value);
	return unless_nan(value, "%.*f",
			  size >= 100 ? 2 :
			  size >= 1   ? 4 :
			  size >= 0.1 ? 5 :
					7,
			  value);
}

struct formatted words_percent(double percent)
{
	return fabs(percent) < 1e5 ? unless_nan(percent, "%+.2f%%", percent) :
				     unless_nan(percent, "%+.1e%%", percent);
}

struct formatted words_p(double p)
{
	return unless_nan(p, "%.2g", p);
}

char *words_interval(const struct side *side)
{
	if (isnan(side->low))
		return xstrdup("-");
	return xasprintf("%s to %s", words_percent(side->low).s, words_percent(side->high).s);
}

const char *words_verdict(const struct row *row, size_t side)
{
	if (!row->judged)
		return row->emulated ? "emulated" : "not judged";
	return outcome_name(row->sides[side].outcome);
}

char *words_subject(const struct row *row)
{
	return xasprintf("%s%s%s", row->metric, *row->sweep ? " at " : "", row->sweep);
}

char *words_finding(const struct comparison *comparison, const struct row *row, size_t index)
{
	const struct side *side = &row->sides[index];
	auto_free char *subject = words_subject(row), *interval = words_interval(side);
	struct text out = {};

	text_addf(&out, "%s, %s against %s: ", subject, side->label, row->sides[0].label);
	if (!row_compares(row, index)) {
		text_addf(&out, "one side lacks it");
		return text_steal(&out);
	}
	if (isnan(side->mean_change))
		text_addf(&out, "%s, from 0 to %s", words_verdict(row, index),
			  words_number(side->about.mean).s);
	else
		text_addf(&out, "%s, %s", words_verdict(row, index),
			  words_percent(side->mean_change).s);
	if (!isnan(side->low))
		text_addf(&out, " (95%%: %s)", interval);
	if (!isnan(side->p_adjusted))
		text_addf(&out, ", p = %s", words_p(side->p_adjusted).s);
	else if (row->judged)
		text_addf(&out, "; too few runs, as a test needs 2 a side");
	if (side->runs_needed)
		text_addf(&out, "; too few runs, as a change of %.3g%% takes %s %zu a side",
			  fmax(fabs(side->mean_change), comparison->interest),
			  side->runs_needed < MOST_RUNS ? "about" : "at least", side->runs_needed);
	return text_steal(&out);
}

void words_findings(const struct comparison *comparison, struct strv *lines)
{
	for_each_row(row, comparison) {
		for (size_t i = 1; row->judged && i < comparison->labels.count; i++) {
			auto_free char *finding = words_finding(comparison, row, i);

			strv_add(lines, finding);
		}
	}
}

void words_table_row(const struct row *row, size_t index, struct strv *cells)
{
	auto_free char *subject = NULL, *interval = NULL;
	const struct side *side;

	if (!row) {
		strv_add_all(cells, "metric", "label", "runs", "mean", "deviation", "change",
			     "95% interval", "p", "verdict");
		return;
	}
	side = &row->sides[index];
	subject = words_subject(row);
	interval = words_interval(side);
	strv_addf(cells, "%s%s%s", subject, *row->unit ? ", " : "", row->unit);
	strv_add(cells, side->label);
	strv_addf(cells, "%zu", side->about.count);
	strv_add_all(cells, words_number(side->about.mean).s,
		     words_number(side->about.count > 1 ? side->about.deviation : NAN).s);
	if (row_compares(row, index))
		strv_add_all(cells, words_percent(side->mean_change).s, interval,
			     words_p(side->p_adjusted).s, words_verdict(row, index));
	else
		strv_add_all(cells, "", "", "", row->emulated ? "emulated" : "");
}

void words_caveats(const struct comparison *comparison, struct strv *lines)
{
	const struct samples *samples = comparison->samples;
	json_t *run;
	size_t i;

	json_array_foreach(samples->left_out, i, run)
		strv_addf(lines, "left out: %s (%s): %s", json_get_text(run, "path"),
			  json_get_text(run, "verdict"), json_get_text(run, "reason"));
	for (i = 0; i < samples->warnings.count; i++)
		strv_addf(lines, "warning: %s", samples->warnings.items[i]);
}

bool row_is_headline(const struct comparison *comparison, const struct row *row)
{
	static const char *const published[] = { "ops_per_sec", "latency_avg_ms", "latency_p50_ms",
						 "latency_p99_ms" };
	json_t *judged = comparison->samples->judged, *unused;
	size_t phase = strcspn(row->metric, ".") + 1;
	bool phase_is_judged = false;
	const char *name;

	if (json_object_get(judged, row->metric))
		return true;
	if (phase > strlen(row->metric))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(published); i++)
		if (streq(row->metric + phase, published[i]))
			json_object_foreach(judged, name, unused)
				phase_is_judged |= !strncmp(name, row->metric, phase);
	return phase_is_judged;
}

void add_markup(struct text *out, const char *text)
{
	auto_json json_t *valid = json_text(text);
	auto_free char *printable = make_printable(xstrdup(json_string_value(valid)));

	for (const char *at = printable; *at; at++) {
		/* XML has no room for U+FFFE and U+FFFF. */
		if (skip_prefix(at, "\xef\xbf\xbe") || skip_prefix(at, "\xef\xbf\xbf"))
			at += 2;
		else if (strchr("<>&\"'", *at))
			text_addf(out, "&#%d;", *at);
		else
			text_add(out, at, 1);
	}
}
