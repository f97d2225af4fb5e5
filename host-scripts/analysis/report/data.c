// SPDX-License-Identifier: MIT
/* The forms that programs read. */
#include <math.h>

#include "analysis/report/report.h"
#include "analysis/report/words.h"

static char *dump(json_t *json)
{
	auto_free char *text = json_dumps(json, JSON_INDENT(2) | JSON_DIGITS);

	json_decref(json);
	return xasprintf("%s\n", text);
}

static void set_number(json_t *object, const char *key, double value)
{
	json_object_set_new(object, key, isfinite(value) ? json_real(value) : json_null());
}

static json_t *side_to_json(const struct side *side)
{
	const struct description *about = &side->about;
	json_t *json = json_pack("{s:I, s:f, s:f, s:f, s:f}", "count", (json_int_t)about->count,
				 "min", about->min, "max", about->max, "mean", about->mean,
				 "median", about->median);

	set_number(json, "deviation", about->count > 1 ? about->deviation : NAN);
	return json;
}

static json_t *row_to_json(const struct row *row)
{
	return json_pack("{s:s, s:s?, s:s, s:s, s:b, s:b}", "metric", row->metric, "sweep",
			 *row->sweep ? row->sweep : NULL, "unit", row->unit, "better", row->better,
			 "emulated", row->emulated, "judged", row->judged);
}

static json_t *change_to_json(const struct row *row, const struct side *side)
{
	json_t *json = row_to_json(row);

	json_set_text(json, "base", row->sides[0].label);
	json_set_text(json, "test", side->label);
	set_number(json, "mean_change_percent", side->mean_change);
	set_number(json, "median_change_percent", side->median_change);
	set_number(json, "ci_low_percent", side->low);
	set_number(json, "ci_high_percent", side->high);
	set_number(json, "p_welch", side->p_welch);
	set_number(json, "p_mann_whitney", side->p_mann_whitney);
	set_number(json, "p_adjusted", side->p_adjusted);
	json_object_set_new(json, "runs_needed",
			    side->runs_needed ? json_integer((json_int_t)side->runs_needed) :
						json_null());
	json_set_text(json, "verdict", outcome_name(side->outcome));
	return json;
}

char *report_json(const struct comparison *comparison, const struct result *verdict)
{
	json_t *changes = json_array(), *metrics = json_array();

	for_each_row(row, comparison) {
		json_t *metric = row_to_json(row);

		for (size_t i = 0; i < comparison->labels.count; i++) {
			if (row->sides[i].about.count)
				json_object_set_new(json_child(metric, "labels"),
						    row->sides[i].label,
						    side_to_json(&row->sides[i]));
			if (row_compares(row, i))
				json_array_append_new(changes, change_to_json(row, &row->sides[i]));
		}
		json_array_append_new(metrics, metric);
	}
	return dump(json_pack(
		"{s:s, s:O, s:o, s:O, s:o, s:o}", "verdict", verdict_name(verdict->verdict),
		"reasons", json_list(verdict->json, "reasons"), "warnings",
		json_from_strv(&comparison->samples->warnings), "left_out",
		comparison->samples->left_out, "comparisons", changes, "metrics", metrics));
}

/* The apostrophe keeps a spreadsheet from running it as a formula, or reading 6.10 as 6.1. */
static void add_cell(struct text *out, const char *text, const char *end)
{
	bool guard =
		*text && (strchr("=+-@'\t\r", *text) || !text[strspn(text, "0123456789.,:/-eE")]);

	text_addf(out, "\"%s", guard ? "'" : "");
	for (const char *at = text; *at; at++)
		text_addf(out, "%c%s", *at, *at == '"' ? "\"" : "");
	text_addf(out, "\"%s", end);
}

char *report_csv(const struct comparison *comparison)
{
	struct text out = {};
	json_t *value;
	size_t n;

	text_addf(&out, "label,metric,value,unit,better,sweep,emulated\n");
	for_each_row(row, comparison) {
		for (size_t i = 0; i < comparison->labels.count; i++) {
			json_array_foreach(row->sides[i].values, n, value) {
				add_cell(&out, row->sides[i].label, ",");
				add_cell(&out, row->metric, ",");
				text_addf(&out, "%.15g,", json_number_value(value));
				add_cell(&out, row->unit, ",");
				add_cell(&out, row->better, ",");
				add_cell(&out, row->sweep, row->emulated ? ",true\n" : ",false\n");
			}
		}
	}
	return make_printable(text_steal(&out));
}

/* With one label the name leaves it out, since a nightly kernel's release changes. */
static json_t *benchmark_entry(const struct comparison *comparison, const struct row *row,
			       const struct side *side)
{
	auto_free char *subject = words_subject(row);
	bool several = comparison->labels.count > 1;
	json_t *entry = json_pack(
		"{s:o, s:s, s:f, s:o}", "name",
		json_sprintf("%s%s%s", subject, several ? ": " : "", several ? side->label : ""),
		"unit", row->unit, "value", side->about.mean, "extra",
		json_sprintf("%s; mean of %zu; %s is better", side->label, side->about.count,
			     row->better));

	if (side->about.count > 1)
		json_object_set_new(entry, "range",
				    json_sprintf("+/- %s", words_number(side->about.deviation).s));
	return entry;
}

char *report_benchmark(const struct comparison *comparison, const char *better)
{
	json_t *entries = json_array();
	bool higher = false, lower = false;

	for_each_row(row, comparison) {
		if (row->emulated && json_object_get(comparison->samples->judged, row->metric))
			samples_warn(comparison->samples,
				     "emulated times are left out, as a trend would judge them");
		if (!row->judged || (better && !streq(row->better, better)))
			continue;
		higher |= streq(row->better, "higher");
		lower |= streq(row->better, "lower");
		for (size_t i = 0; i < comparison->labels.count; i++)
			if (row->sides[i].about.count)
				json_array_append_new(
					entries, benchmark_entry(comparison, row, &row->sides[i]));
	}
	if (higher && lower)
		samples_warn(
			comparison->samples,
			"the metrics go in both directions, and the action's alerts know one: write a file with each of --better higher and --better lower");
	return dump(entries);
}
