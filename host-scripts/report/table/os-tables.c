// SPDX-License-Identifier: MIT
/* Sorts the metrics of the workload os into the columns of its tables. */
#include "report/table/os-tables.h"

#include "loadgen/micro/os/columns.h"
#include "report/show.h"

#define LONGEST_SWEEP 28

bool os_tables_show(const struct phase_result *phase)
{
	return phase->workload && streq(phase->workload, "os");
}

/* OS_COLUMNS if @metric is no column of that phase. */
static size_t column_of(const char *phase, const char *metric)
{
	const char *rest = skip_prefix(metric, phase);

	return rest && *rest == '.' ? os_column_of(rest + 1) : OS_COLUMNS;
}

bool os_tables_show_metric(const struct result *result, const char *name)
{
	list_for_each(phase, &result->phases)
		if (os_tables_show(phase) && column_of(phase->name, name) < OS_COLUMNS)
			return true;
	return false;
}

/* A column that is never set is shown as "-". */
static void set_value(struct os_row *row, const char *phase, const char *metric, double value)
{
	if (column_of(phase, metric) < OS_COLUMNS)
		row->values[column_of(phase, metric)] = value;
}

static void add_tables(struct text *out, const char *phase, const char *sweep, bool emulated,
		       const struct os_row *rows, size_t count)
{
	text_addf(out, "Phase %s%s%.*s%s\n\n", phase, *sweep ? " at " : "", LONGEST_SWEEP, sweep,
		  emulated ? " (emulated)" : "");
	os_add_tables(out, rows, count);
}

void os_tables_of_results(struct text *out, const struct result *const *results, size_t count)
{
	auto_strv struct strv phases = {};

	for (size_t i = 0; i < count; i++)
		list_for_each(phase, &results[i]->phases)
			if (os_tables_show(phase) && !strv_contains(&phases, phase->name))
				strv_add(&phases, phase->name);
	strv_for_each(phase, &phases) {
		auto_free struct os_row *rows = xcalloc(count, sizeof(*rows));
		bool emulated = false;

		for (size_t i = 0; i < count; i++) {
			rows[i].label = results[i]->label ?: "";
			emulated |= result_is_emulated(results[i]);
			list_for_each(metric, &results[i]->metrics)
				set_value(&rows[i], phase, metric->name, metric->value.value);
		}
		add_tables(out, phase, "", emulated, rows, count);
	}
}

static void add_point(struct text *out, const struct comparison *comparison, const char *phase,
		      const char *sweep)
{
	auto_free struct os_row *rows = xcalloc(comparison->labels.count, sizeof(*rows));

	list_for_each(label, &comparison->labels)
		rows[label->place].label = label->name;
	list_for_each(row, &comparison->rows)
		list_for_each(side, &row->sides)
			if (side->about.count && streq(row->sweep, sweep))
				set_value(&rows[side->label->place], phase, row->metric,
					  side->about.mean);
	add_tables(out, phase, sweep, comparison->emulated, rows, comparison->labels.count);
}

void os_tables_of_comparison(struct text *out, const struct comparison *comparison)
{
	list_for_each(point, &comparison->samples->points) {
		const struct stored_run *run = samples_first_run(comparison->samples, point->sweep);

		list_for_each(phase, &run->result.phases)
			if (os_tables_show(phase) && !comparison->hidden)
				add_point(out, comparison, phase->name, point->sweep);
	}
}
