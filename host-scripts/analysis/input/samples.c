// SPDX-License-Identifier: MIT
/* Collects values by label, metric and point of a sweep, within limits on their number. */
#include "analysis/input/samples.h"

#include <math.h>

/* Its square, times any count, is still a finite number. */
#define LARGEST_VALUE 1e100
/* A comparison has an entry for every pair of a metric and a label, with or without values. */
#define MOST_PAIRS 1000000
#define MOST_WARNINGS 200

/* Only the first of these is ever written as JSON. The others say what samples_free() frees. */
/* clang-format off */
#define OWN(member) FIELD(struct left_out, member, WRITTEN)
const struct schema left_out_schema = SCHEMA(struct left_out,
	OWN(path), OWN(label), OWN(verdict), OWN(reason));
static const struct schema borrowed = { .fields = (const struct field[]){ {} } };
static const struct schema run_schema = SCHEMA(struct stored_run,
	FIELD(struct stored_run, path), FIELD(struct stored_run, label),
	FIELD(struct stored_run, facts),
	FIELD_OF(FIELD_STRUCT, result_schema, struct stored_run, result));
static const struct schema label_schema = SCHEMA(struct label,
	FIELD_OF(FIELD_LIST, borrowed, struct label, runs));
static const struct schema sampled_schema = SCHEMA(struct sampled_metric,
	FIELD(struct sampled_metric, unit), FIELD(struct sampled_metric, better));
static const struct schema values_schema = SCHEMA(struct metric_values,
	FIELD_OF(FIELD_LIST, borrowed, struct metric_values, samples));
static const struct schema point_schema = SCHEMA(struct sweep_point,
	FIELD_OF(FIELD_MAP, values_schema, struct sweep_point, metrics));
static const struct schema samples_schema = SCHEMA(struct samples,
	FIELD_OF(FIELD_LIST, run_schema, struct samples, runs),
	FIELD_OF(FIELD_MAP, label_schema, struct samples, labels),
	FIELD_OF(FIELD_MAP, sampled_schema, struct samples, metrics),
	FIELD_OF(FIELD_MAP, point_schema, struct samples, points),
	FIELD_OF(FIELD_LIST, left_out_schema, struct samples, left_out),
	FIELD(struct samples, warnings), FIELD(struct samples, bases),
	FIELD(struct samples, places), FIELD(struct samples, originals));
/* clang-format on */

static const struct stored_run no_run = { .sweep = "" };

struct samples *samples_new(void)
{
	struct samples *samples = xcalloc(1, sizeof(*samples));

	samples->places = json_object();
	samples->originals = json_object();
	return samples;
}

void samples_free(struct samples *samples)
{
	if (samples)
		schema_free(&samples_schema, samples);
	free(samples);
}

/* The lists never move, so an address tells their names apart. A name must fit a table's row. */
void *samples_lookup_or_grow(struct samples *samples, void *list, size_t size, const char *name)
{
	auto_free char *key = make_one_line(xasprintf("%p %s", list, name));
	struct number place = json_to_number(json_object_get(samples->places, key));
	struct list *all = list;

	if (place.known)
		return all->items[(size_t)place.value];
	json_object_set_new_nocheck(samples->places, key, json_integer((json_int_t)all->count));
	*(char **)list_grow(all, size) = make_one_line(xstrdup(name));
	return all->items[all->count - 1];
}

static int agree(char **known, const char *value, const char *metric, const char *what,
		 struct error *err)
{
	auto_free char *line = make_one_line(xstrdup(value));

	if (!*known || !**known)
		replace_string(known, line);
	else if (*line && strcasecmp(*known, line) != 0)
		return error_usage(err,
				   "%s has the %s \"%s\" here and \"%s\" before; make them agree",
				   metric, what, value, *known);
	return 0;
}

int samples_add(struct samples *samples, const struct sampled *sampled, struct error *err)
{
	struct sampled_metric *metric = samples_get(samples, &samples->metrics, sampled->metric);
	struct sweep_point *point = samples_get(samples, &samples->points, sampled->sweep);
	struct metric_values *values = samples_get(samples, &point->metrics, sampled->metric);
	const struct label *label = samples_get(samples, &samples->labels, sampled->label);

	if (!(fabs(sampled->value) <= LARGEST_VALUE))
		return error_usage(err, "the value of %s is too large", metric->name);
	if (agree(&metric->unit, sampled->unit, metric->name, "unit", err) ||
	    agree(&metric->better, sampled->better, metric->name, "direction", err))
		return -1;
	metric->emulated |= sampled->emulated;
	metric->varies |= !sampled->repeats;
	metric->chosen |= sampled->judged;
	values->metric = metric;
	samples->metric_count += !values->samples.count;
	if (samples->metric_count * samples->labels.count > MOST_PAIRS)
		return error_usage(
			err,
			"%zu labels with %zu metrics are more than %d pairs; compare fewer at once",
			samples->labels.count, samples->metric_count, MOST_PAIRS);
	*list_add(&values->samples) = (struct labelled_value){ label, sampled->value };
	return 0;
}

char *copy_as_utf8(const char *text)
{
	auto_json json_t *valid = json_text(text);

	return xstrdup(json_string_value(valid));
}

void samples_leave_out(struct samples *samples, const char *path, const char *label,
		       const char *verdict, const char *reason)
{
	*list_add(&samples->left_out) =
		(struct left_out){ copy_as_utf8(path), make_one_line(xstrdup(label)),
				   xstrdup(verdict), copy_as_utf8(reason) };
}

void samples_warn(struct samples *samples, const char *format, ...)
{
	auto_free char *text = FORMAT_ARGS(format);
	size_t count = samples->warnings.count;

	if (count <= MOST_WARNINGS && !strv_contains(&samples->warnings, text))
		strv_add(&samples->warnings,
			 count < MOST_WARNINGS ? text : "any further warnings are left out");
}

const struct stored_run *label_first_run(const struct label *label, const char *sweep)
{
	list_for_each(run, &label->runs)
		if (!sweep || streq(run->sweep, sweep))
			return run;
	return &no_run;
}

const struct stored_run *samples_first_run(const struct samples *samples, const char *sweep)
{
	list_for_each(label, &samples->labels)
		if (label_first_run(label, sweep)->path)
			return label_first_run(label, sweep);
	return &no_run;
}
