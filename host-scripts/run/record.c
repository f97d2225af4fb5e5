// SPDX-License-Identifier: MIT
#include "run/record.h"

#include <stdio.h>

#include "plan/describe.h"
#include "plan/variants.h"

/* A guest can cause them. */
#define MOST_WARNINGS 200
#define LONGEST_WARNING 2048

static void log_progress(void *folder, const char *line)
{
	folder_append(folder, FILE_PROGRESS, line);
}

int record_init(struct record *record, const char *path, const char *label, struct error *err)
{
	int relay_fd = report_fd_claim();

	record->label = label;
	progress_init(&record->progress, relay_fd);
	record->progress.log = log_progress;
	record->progress.context = &record->folder;
	result_init(&record->result);
	json_set_text(record->result.json, "label", label);
	return folder_init(&record->folder, path, relay_fd, err);
}

void record_free(struct record *record)
{
	result_free(&record->result);
	folder_free(&record->folder);
}

void record_plan(struct record *record, const struct plan *plan)
{
	const struct scenario *scenario = plan->scenario;
	json_t *about = json_child(record->result.json, "scenario");
	json_t *sizes = json_child(record->result.json, "plan");
	auto_free char *swap = plan_describe_swap(plan);

	json_set_text(about, "name", scenario->name);
	json_set_text(about, "variant", variant_chosen(scenario) ? scenario->variant : NULL);
	json_object_set(about, "settings", scenario->values);
	json_object_set_new(about, "overrides", json_from_strv(&scenario->overrides));
	if (scenario_is_fitted(scenario)) {
		json_object_set_new(record->result.json, "fitted", json_true());
		json_object_set_new(about, "fit_changes", json_from_strv(&scenario->fit_changes));
	}
	for (size_t i = 0; i < scenario->fit_changes.count; i++)
		progress_note(&record->progress, "fitted: %s", scenario->fit_changes.items[i]);
	if (!record_is_relayed(record))
		folder_append(&record->folder, FILE_SCENARIO, scenario->text);

	json_set_text(sizes, "by", scenario->pressure.by);
	if (plan->limit) {
		json_set_text(sizes, "knob",
			      pressure_is_by_node(scenario) ? NULL : scenario->pressure.knob);
		json_set_count(sizes, "limit_bytes", plan->limit);
	}
	if (plan->footprint)
		json_set_count(sizes, "footprint_bytes", plan->footprint);
	if (pressure_is_asked(scenario))
		json_set_real(sizes, "overcommit", (double)plan->footprint / (double)plan->limit);
	if (scenario->guest.count)
		json_set_count(sizes, "guest_memory_bytes", plan->guest_memory);
	json_set_text(sizes, "swap", swap);
	json_set_text(sizes, "aging", scenario->aging.driver);
}

void record_host(struct record *record, json_t *host)
{
	json_object_set_new(record->result.json, "host", host);
	json_set_text(record->result.json, "label", record->label ?: json_get_text(host, "kernel"));
}

void record_warning(struct record *record, const char *format, ...)
{
	size_t count = json_array_size(json_object_get(record->result.json, "warnings"));
	char text[LONGEST_WARNING] = "any further warnings are left out";
	va_list args;

	if (count > MOST_WARNINGS)
		return;
	va_start(args, format);
	if (count < MOST_WARNINGS)
		vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	result_add_line(&record->result, "warnings", text);
	progress_note(&record->progress, "warning: %s", text);
}

void record_console(struct record *record, const struct vm *vm)
{
	if (vm->console.lines)
		json_object_set_new(json_child(record->result.json, "console"), vm->name,
				    console_tail(&vm->console));
}

int record_save(struct record *record, bool finished, struct error *err)
{
	if (record->on_save) {
		progress_erase(&record->progress);
		record->on_save(record->context, &record->result);
	}
	return folder_create(&record->folder, err) ?:
		       result_save(&record->result, &record->folder, finished, err);
}
