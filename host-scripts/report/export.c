// SPDX-License-Identifier: MIT
/* Writes a comparison in the forms that programs read: JSON, CSV and the data of a trend. */
#include "report/report.h"
#include "report/show.h"

static char *dump(json_t *json)
{
	auto_free char *text = json_dumps(json, JSON_INDENT(2) | JSON_DIGITS);

	json_decref(json);
	return xasprintf("%s\n", text);
}

/* What cannot be computed is null. */
static void set_number(json_t *object, const char *key, double value)
{
	json_object_set_new(object, key, json_real(value) ?: json_null());
}

static json_t *side_to_json(const struct description *about)
{
	return json_pack("{s:I, s:f, s:f, s:f, s:f, s:o?}", "count", (json_int_t)about->count,
			 "min", about->min, "max", about->max, "mean", about->mean, "median",
			 about->median, "deviation", json_real(about->deviation));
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

	json_set_text(json, "base", row->sides.items[0]->label->name);
	json_set_text(json, "test", side->label->name);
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
	json_set_text(json, "verdict", judgement_names[side->judgement]);
	return json;
}

char *report_json(const struct comparison *comparison, const struct verdict *verdict)
{
	json_t *changes = json_array(), *metrics = json_array(), *left_out = json_array();

	list_for_each(run, &comparison->samples->left_out)
		json_array_append_new(left_out, schema_write(&left_out_schema, run));
	list_for_each(row, &comparison->rows) {
		json_t *metric = row_to_json(row), *labels = json_child(metric, "labels");

		list_for_each(side, &row->sides) {
			if (side->about.count)
				json_object_set_new(labels, side->label->name,
						    side_to_json(&side->about));
			if (side->compared)
				json_array_append_new(changes, change_to_json(row, side));
		}
		json_array_append_new(metrics, metric);
	}
	return dump(json_pack("{s:s, s:o, s:o, s:o, s:o, s:o, s:o}", "verdict",
			      verdict_name(verdict->status), "reasons",
			      json_from_strv(&verdict->reasons), "warnings",
			      json_from_strv(&comparison->samples->warnings), "left_out", left_out,
			      "chosen_afterwards",
			      json_from_strv(comparison->options.patterns ?: &(struct strv){}),
			      "comparisons", changes, "metrics", metrics));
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

	text_addf(&out, "label,metric,value,unit,better,sweep,emulated\n");
	list_for_each(row, &comparison->rows) {
		list_for_each(side, &row->sides) {
			for (size_t i = 0; i < side->about.count; i++) {
				add_cell(&out, side->label->name, ",");
				add_cell(&out, row->metric, ",");
				text_addf(&out, "%.15g,", side->values[i]);
				add_cell(&out, row->unit, ",");
				add_cell(&out, row->better, ",");
				add_cell(&out, row->sweep, row->emulated ? ",true\n" : ",false\n");
			}
		}
	}
	return make_printable(text_steal(&out));
}

/* With one label the name leaves it out, since a nightly kernel's release changes. */
static json_t *benchmark_entry(const struct row *row, const struct side *side)
{
	const char *label = side->label->name;
	json_t *name = row->sides.count > 1 ? json_sprintf("%s: %s", row->subject, label) :
					      json_string(row->subject);
	json_t *extra = json_sprintf("%s; mean of %zu; %s is better", label, side->about.count,
				     row->better);
	struct formatted deviation = show_number(side->about.deviation);
	json_t *range = side->about.count > 1 ? json_sprintf("+/- %s", deviation.s) : NULL;

	return json_pack("{s:o, s:s, s:f, s:o, s:o*}", "name", name, "unit", row->unit, "value",
			 side->about.mean, "extra", extra, "range", range);
}

char *report_benchmark(const struct comparison *comparison, const char *better)
{
	json_t *entries = json_array();
	bool higher = false, lower = false;

	list_for_each(row, &comparison->rows) {
		if (row->emulated && row->chosen)
			samples_warn(comparison->samples,
				     "emulated times are left out, as a trend would judge them");
		if (!row->judged || (better && !streq(row->better, better)))
			continue;
		higher |= streq(row->better, "higher");
		lower |= streq(row->better, "lower");
		list_for_each(side, &row->sides)
			if (side->about.count)
				json_array_append_new(entries, benchmark_entry(row, side));
	}
	if (higher && lower)
		samples_warn(
			comparison->samples,
			"the metrics go in both directions, and the action's alerts know one: write a file with each of --better higher and --better lower");
	return dump(entries);
}
