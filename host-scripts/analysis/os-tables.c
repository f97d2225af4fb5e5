// SPDX-License-Identifier: MIT
#include "analysis/os-tables.h"

#include "analysis/comparison.h"
#include "loadgen/micro/os/columns.h"

static void list_phases(const json_t *result, struct strv *names)
{
	json_t *phase;
	size_t i;

	json_array_foreach(json_object_get(result, "phases"), i, phase)
		if (streq(json_get_text(phase, "workload"), "os") &&
		    !strv_contains(names, json_get_text(phase, "name")))
			strv_add(names, json_get_text(phase, "name"));
}

static void set_value(struct os_row *row, const char *phase, const char *metric, double value)
{
	const char *rest = skip_prefix(metric, phase);

	if (rest && *rest == '.' && os_column_of(rest + 1) < OS_COLUMNS)
		row->values[os_column_of(rest + 1)] = value;
}

static void add_tables(struct text *out, const char *phase, const char *sweep, bool emulated,
		       const struct os_row *rows, size_t count)
{
	text_addf(out, "Phase %s%s%.*s%s\n\n", phase, *sweep ? " at " : "", 28, sweep,
		  emulated ? " (emulated)" : "");
	os_add_tables(out, rows, count);
}

void os_tables_of_results(struct text *out, const json_t *results)
{
	auto_strv struct strv phases = {};
	json_t *result, *metric;
	const char *name;
	size_t i;

	json_array_foreach(results, i, result)
		list_phases(result, &phases);
	for (size_t p = 0; p < phases.count; p++) {
		auto_free struct os_row *rows = xcalloc(json_array_size(results), sizeof(*rows));
		bool emulated = false;

		json_array_foreach(results, i, result) {
			rows[i].label = json_get_text(result, "label");
			emulated |= streq(json_text_at(result, "host/runs_on"), "emulator");
			json_object_foreach(json_object_get(result, "metrics"), name, metric)
				set_value(&rows[i], phases.items[p], name,
					  json_get_real(metric, "value"));
		}
		add_tables(out, phases.items[p], "", emulated, rows, json_array_size(results));
	}
}

static void add_point(struct text *out, const struct comparison *comparison, const char *phase,
		      const char *sweep)
{
	auto_free struct os_row *rows = xcalloc(comparison->labels.count, sizeof(*rows));
	bool emulated = false;

	for (size_t i = 0; i < comparison->labels.count; i++) {
		rows[i].label = comparison->labels.items[i];
		for_each_row(row, comparison) {
			emulated |= row->emulated;
			if (streq(row->sweep, sweep) && row->sides[i].about.count)
				set_value(&rows[i], phase, row->metric, row->sides[i].about.mean);
		}
	}
	add_tables(out, phase, sweep, emulated, rows, comparison->labels.count);
}

void os_tables_of_comparison(struct text *out, const struct comparison *comparison)
{
	const char *sweep;
	json_t *unused;

	json_object_foreach(comparison->samples->points, sweep, unused) {
		auto_strv struct strv phases = {};

		list_phases(samples_first_result(comparison->samples, NULL, sweep), &phases);
		for (size_t i = 0; i < phases.count; i++)
			add_point(out, comparison, phases.items[i], sweep);
	}
}
