// SPDX-License-Identifier: MIT
#include "analysis/samples.h"

#include <math.h>

/* Its square, times any count, is still a number. */
#define LARGEST_VALUE 1e100
/* Every metric has a cell for every label, with or without values. */
#define MOST_CELLS 1000000
#define MOST_WARNINGS 200

void samples_init(struct samples *samples)
{
	*samples = (struct samples){ json_object(), json_object(), json_object(),
				     json_object(), json_array(),  json_object() };
}

void samples_free(struct samples *samples)
{
	json_decref(samples->labels);
	json_decref(samples->points);
	json_decref(samples->metrics);
	json_decref(samples->judged);
	json_decref(samples->left_out);
	json_decref(samples->runs);
	strv_free(&samples->warnings);
}

json_t *samples_add_label(struct samples *samples, const char *label)
{
	return json_list(samples->labels, label);
}

static int agree(json_t *about, const char *metric, const char *key, const char *value,
		 struct error *err)
{
	const char *known = json_get_text(about, key);

	if (!*known)
		json_set_text(about, key, value);
	else if (*value && strcasecmp(known, value) != 0)
		return error_usage(err,
				   "%s has the %s \"%s\" here and \"%s\" before; make them agree",
				   metric, streq(key, "better") ? "direction" : key, value, known);
	return 0;
}

int samples_add(struct samples *samples, const struct sampled *sampled, struct error *err)
{
	json_t *about = json_child(samples->metrics, sampled->metric), *sides;

	if (!(fabs(sampled->value) <= LARGEST_VALUE))
		return error_usage(err, "the value of %s is too large", sampled->metric);
	if (agree(about, sampled->metric, "unit", sampled->unit, err) ||
	    agree(about, sampled->metric, "better", sampled->better, err))
		return -1;
	if (sampled->emulated)
		json_object_set_new(about, "emulated", json_true());
	if (sampled->judged)
		json_object_set_new(samples->judged, sampled->metric, json_true());
	samples_add_label(samples, sampled->label);
	sides = json_child(json_child(samples->points, sampled->sweep), sampled->metric);
	samples->rows += !json_object_size(sides);
	if (samples->rows * json_object_size(samples->labels) > MOST_CELLS)
		return error_usage(
			err,
			"%zu labels with %zu metrics are more than %d pairs; compare fewer at once",
			json_object_size(samples->labels), samples->rows, MOST_CELLS);
	return json_array_append_new(json_list(sides, sampled->label), json_real(sampled->value));
}

void samples_leave_out(struct samples *samples, const char *path, const char *label,
		       const char *verdict, const char *reason)
{
	json_array_append_new(samples->left_out,
			      json_pack("{s:o, s:o, s:s, s:o}", "path", json_text(path), "label",
					json_text(label), "verdict", verdict, "reason",
					json_stringn(reason, strcspn(reason, "\n"))));
}

void samples_warn(struct samples *samples, const char *format, ...)
{
	auto_free char *text = NULL;
	va_list args;

	if (samples->warnings.count > MOST_WARNINGS)
		return;
	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	if (!strv_contains(&samples->warnings, text))
		strv_add(&samples->warnings, samples->warnings.count < MOST_WARNINGS ?
						     text :
						     "any further warnings are left out");
}

static json_t *first_at(const json_t *results, const char *sweep)
{
	json_t *result;
	size_t i;

	json_array_foreach(results, i, result)
		if (!sweep || streq(json_get_text(result, "sweep"), sweep))
			return result;
	return NULL;
}

json_t *samples_first_result(const struct samples *samples, const char *label, const char *sweep)
{
	json_t *results, *result;
	const char *name;

	if (label)
		return first_at(json_object_get(samples->labels, label), sweep);
	json_object_foreach(samples->labels, name, results)
		if ((result = first_at(results, sweep)))
			return result;
	return NULL;
}
